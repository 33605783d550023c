"""Which tasks a table of samples supports, and why not the others."""

from typing import NamedTuple

import pandas as pd

from cervibench.datasets.listing import Listing
from cervibench.specs import LEAK_FREE, RANDOM_SPLIT, Modality, Protocol, Task, task_column

SEGMENTATION = {"cytology": "nucleus", "colposcopy": "lesion"}
USUAL_PROTOCOLS = (Protocol(LEAK_FREE, kept_apart="group"), Protocol(RANDOM_SPLIT, kept_apart="image"))


class Defined(NamedTuple):
    tasks: tuple[Task, ...]
    protocols: tuple[Protocol, ...]
    skipped: tuple[str, ...]


def define_tasks(samples: pd.DataFrame, listing: Listing, modality: Modality, folds: int) -> Defined:
    """The tasks that can be split into `folds`, and a reason for each task or protocol that cannot.

    The tasks that follow from the annotations get their columns in `samples`.
    """
    classes, screening = dict(listing.tasks), set(listing.screening)
    boxed = samples["boxes"].map(bool) & (modality == "colposcopy")
    if "binary" in classes and boxed.any() and not boxed[samples[task_column("binary")].notna()].all():
        classes["binary_outlined"] = classes["binary"]
        screening.add("binary_outlined")
        samples[task_column("binary_outlined")] = samples[task_column("binary")].where(boxed)
    if samples["masked"].any():
        classes[SEGMENTATION[modality]] = ["with a mask"]
        samples[task_column(SEGMENTATION[modality])] = samples["masked"].map({True: "with a mask"})

    tasks, skipped = [], []
    for name, names in classes.items():
        column = samples[task_column(name)]
        segments = name == SEGMENTATION[modality]
        if len(names) < 2 and not segments:
            skipped.append(f"Task {name}: needs two classes, but the only label is {names[0]}.")
            continue
        if reason := _shortage(column, samples["group"], names, folds):
            skipped.append(f"Task {name}: {reason}.")
            continue

        protocols = list(USUAL_PROTOCOLS)
        for protocol in listing.protocols:
            if reason := _shortage(column, samples[protocol.kept_apart], names, folds):
                skipped.append(f"Task {name}, split by {protocol.kept_apart}: {reason}.")
            else:
                protocols.append(protocol)

        task = Task(
            name=name,
            classes=tuple(names),
            protocols=tuple(protocol.name for protocol in protocols),
            segments=segments,
            screening=name in screening,
            boxed=bool(boxed[column.notna()].all()),
        )
        tasks.append(task)
    return Defined(tuple(tasks), (*USUAL_PROTOCOLS, *listing.protocols), tuple(skipped))


def finest_labels(listing: Listing) -> str | None:
    return task_column("grade") if "grade" in listing.tasks else None


def _shortage(column: pd.Series, groups: pd.Series, classes: list[str], folds: int) -> str:
    counts = {name: groups[column == name].nunique() for name in classes}
    return "; ".join(
        f"the class {name} has {count} {'group' if count == 1 else 'groups'}, fewer than the {folds} folds"
        for name, count in counts.items()
        if count < folds
    )
