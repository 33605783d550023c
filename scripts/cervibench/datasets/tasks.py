"""Which tasks and protocols a table of samples supports, and why not the others."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from cervibench.datasets.listing import Listing
from cervibench.specs import HELD_OUT, LEAK_FREE, RANDOM_SPLIT, Modality, Protocol, Task, task_column

SEGMENTATION = {"cytology": "nucleus", "colposcopy": "lesion"}
USUAL_PROTOCOLS = (Protocol(LEAK_FREE, kept_apart="group"), Protocol(RANDOM_SPLIT, kept_apart="image"))
FEWEST_TO_LEARN = 2  # groups of a class


class Defined(NamedTuple):
    tasks: tuple[Task, ...]
    untrainable: tuple[Task, ...]
    protocols: tuple[Protocol, ...]
    skipped: tuple[str, ...]


def define_tasks(samples: pd.DataFrame, listing: Listing, modality: Modality, folds: int) -> Defined:
    """The tasks that can be split into `folds`, the others, and a reason for each task or protocol that cannot run."""
    tasks, untrainable, skipped = [], [], []
    for task in _labelled_tasks(samples, listing, modality):
        rows = samples[samples[task.column].notna()]
        if len(task.classes) < 2 and not task.segments:
            reason = f"needs two classes, but the only label is {task.classes[0]}"
        else:
            reason = _obstacle(task, USUAL_PROTOCOLS[0], rows, folds)
        if reason:
            skipped.append(f"Task {task.name}: {reason}.")
            untrainable.append(task)
            continue

        protocols = list(USUAL_PROTOCOLS)
        for protocol in listing.protocols:
            if reason := _obstacle(task, protocol, rows, folds):
                skipped.append(f"Task {task.name}, {protocol.name}: {reason}.")
            else:
                protocols.append(protocol)
        tasks.append(replace(task, protocols=tuple(protocol.name for protocol in protocols)))
    return Defined(tuple(tasks), tuple(untrainable), (*USUAL_PROTOCOLS, *listing.protocols), tuple(skipped))


def finest_labels(listing: Listing) -> str | None:
    return task_column("grade") if "grade" in listing.tasks else None


def _labelled_tasks(samples: pd.DataFrame, listing: Listing, modality: Modality) -> list[Task]:
    """Without their protocols. Those that follow from the annotations get their columns in `samples`."""
    boxed = samples["boxes"].map(bool) & (modality == "colposcopy")

    def task(name: str, classes: list[str]) -> Task:
        return Task(
            name=name,
            classes=tuple(classes),
            protocols=(),
            segments=name == SEGMENTATION[modality],
            screening=name in listing.screening,
            boxed=bool(boxed[samples[task_column(name)].notna()].all()),
        )

    tasks = {name: task(name, classes) for name, classes in listing.tasks.items()}
    if (binary := tasks.get("binary")) and boxed.any() and not binary.boxed:
        outlined = tasks["binary_outlined"] = replace(binary, name="binary_outlined", boxed=True, part_of=binary.name)
        samples[outlined.column] = samples[binary.column].where(boxed)
    if samples["masked"].any():
        samples[task_column(SEGMENTATION[modality])] = samples["masked"].map({True: "with a mask"})
        tasks[SEGMENTATION[modality]] = task(SEGMENTATION[modality], ["with a mask"])
    return list(tasks.values())


def _obstacle(task: Task, protocol: Protocol, rows: pd.DataFrame, folds: int) -> str:
    """Why the task's rows cannot be split in that way, if they cannot. No site is named, as reports are shared."""
    if protocol.tests == "a fixed set":
        return "" if rows[HELD_OUT].any() else "none of its images is in the test set"

    rows = rows[~rows[HELD_OUT]]
    if protocol.tests == "folds":
        counts = _groups_of_each_class(task, rows, protocol.kept_apart)
        return "; ".join(
            f"the class {name} has {count} {'group' if count == 1 else 'groups'}, fewer than the {folds} folds"
            for name, count in counts.items()
            if count < folds
        )

    sites = rows.groupby(protocol.kept_apart)["group"]
    if len(sites) < 2:
        return "its images are all from one site"
    for _, tested in sites:
        for name, count in _groups_of_each_class(task, rows[~rows["group"].isin(tested)], "group").items():
            if count < FEWEST_TO_LEARN:
                return f"without one of the sites, the class {name} has fewer than {FEWEST_TO_LEARN} groups"
    return ""


def _groups_of_each_class(task: Task, rows: pd.DataFrame, groups: str) -> dict[str, int]:
    return {name: rows[groups][rows[task.column] == name].nunique() for name in task.classes}
