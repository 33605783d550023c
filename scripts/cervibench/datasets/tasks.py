"""Which tasks a table of samples supports, and why not the others."""

from typing import Any

import pandas as pd

from cervibench.datasets.listing import Listing

SEGMENTATION = {"cytology": "nucleus", "colposcopy": "lesion"}


def define_tasks(
    samples: pd.DataFrame, listing: Listing, modality: str, folds: int
) -> tuple[dict[str, Any], list[str]]:
    """The tasks that can be split into `folds`, and a reason for each task or protocol that cannot.

    Each task gets a column `task_NAME` in `samples`: an image's class, or nothing where it takes no part.
    """
    classes, screening = dict(listing.tasks), set(listing.screening)
    boxed = samples["boxes"].map(bool) & (modality == "colposcopy")
    if "binary" in classes and boxed.any() and not boxed[samples["task_binary"].notna()].all():
        classes["binary_outlined"] = classes["binary"]
        screening.add("binary_outlined")
        samples["task_binary_outlined"] = samples["task_binary"].where(boxed)
    if samples["masked"].any():
        classes[SEGMENTATION[modality]] = ["with a mask"]
        samples[f"task_{SEGMENTATION[modality]}"] = samples["masked"].map({True: "with a mask"})
    tasks, skipped = {}, []
    for name, names in classes.items():
        column = samples[f"task_{name}"]
        segments = name in SEGMENTATION.values()
        if len(names) < 2 and not segments:
            skipped.append(f"Task {name}: needs two classes, but the only label is {names[0]}.")
            continue
        if reason := _shortage(column, samples["group"], names, folds):
            skipped.append(f"Task {name}: {reason}.")
            continue
        protocols = ["leak_free", "random_split"]
        if "day" in samples:
            reason = _shortage(column, samples["day"], names, folds)
            skipped += [f"Task {name}, split by day: {reason}."] if reason else []
            protocols += [] if reason else ["by_day"]
        tasks[name] = {
            "segments": segments,
            "classes": names,
            "screening": name in screening,
            "boxed": bool(boxed[column.notna()].all()),
            "protocols": protocols,
        }
    return tasks, skipped


def _shortage(column: pd.Series, groups: pd.Series, classes: list[str], folds: int) -> str:
    counts = {name: groups[column == name].nunique() for name in classes}
    return "; ".join(
        f"the class {name} has {count} {'group' if count == 1 else 'groups'}, fewer than the {folds} folds"
        for name, count in counts.items()
        if count < folds
    )
