"""How a data set is split. One set of folds serves all of its tasks and methods."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.claims import Claims
from cervibench.datasets.dataset import Dataset
from cervibench.errors import InputError
from cervibench.export import write_csv
from cervibench.models.splits import ABSENT, group_folds
from cervibench.specs import LEAK_FREE, Task

DRAWS = 20
Folds = Mapping[str, Array]  # by protocol: each sample's test fold, a row per repeat


@dataclass(frozen=True)
class Split:
    """What a protocol yields. The test rows may belong to another data set than the training rows."""

    repeat: int
    fold: int
    train: Array
    test: Array
    groups: Array  # of the training rows, for the choices that are made inside training


def cross_validation(folds: Array, groups: Array) -> Iterator[Split]:
    """From each row's test fold in each repeat."""
    for repeat, assigned in enumerate(folds):
        for fold in np.unique(assigned).tolist():
            train = np.flatnonzero(assigned != fold)
            yield Split(repeat, fold, train, np.flatnonzero(assigned == fold), groups[train])


def draw_folds(data: Dataset, *, folds: int, repeats: int, comparison_repeats: int, seed: int) -> Folds:
    tasks = data.summary.tasks
    if all(task.segments for task in tasks):
        raise InputError("\n  ".join([f"the data set {data.name} has no classes to learn:", *data.summary.skipped]))

    assigned = {}
    for protocol in data.summary.protocols:
        of_protocol = [task for task in tasks if protocol.name in task.protocols]
        if of_protocol:
            truths = [data.samples_of(task)["truth"] for task in of_protocol]
            labels = np.column_stack([truth.reindex(data.samples.index, fill_value=ABSENT) for truth in truths])
            groups = pd.factorize(data.samples[protocol.kept_apart], sort=True)[0]
            count = repeats if protocol.name == LEAK_FREE else comparison_repeats
            assigned[protocol.name] = repeated_folds(labels, groups, folds=folds, repeats=count, seed=seed)
    return assigned


def repeated_folds(labels: Array, groups: Array, *, folds: int, repeats: int, seed: int) -> Array:
    """[repeat, row]. A repeat that splits the rows as an earlier one does is drawn again, unless the groups are so few
    that no other split turns up."""
    rng, drawn, seen = np.random.default_rng(seed), [], set()
    for _ in range(repeats):
        for _ in range(DRAWS):
            fold = group_folds(labels, groups, folds, rng)
            split = pd.factorize(fold)[0].tobytes()  # the same, however the folds are numbered
            if split not in seen:
                break
        seen.add(split)
        drawn.append(fold)

    for task in labels.T:
        for fold in drawn:
            if any(len(np.unique(fold[task == label])) < 2 for label in np.unique(task[task != ABSENT])):
                raise InputError("a class's groups cannot be spread over the folds; it needs more patients")
    return np.stack(drawn)


def export_folds(data: Dataset, folds: Folds, claims: Claims) -> None:
    for task in data.summary.tasks:
        rows = data.samples_of(task)
        for protocol in task.protocols:
            repeated = [
                rows[["image", "group"]].assign(repeat=repeat, fold=assigned[rows.index], truth=rows[task.column])
                for repeat, assigned in enumerate(folds[protocol])
            ]
            path = exported_folds(data, task, protocol)
            claims.add([path])
            write_csv(path, pd.concat(repeated))


def exported_folds(data: Dataset, task: Task, protocol: str) -> Path:
    return data.folder.file(data.folder.paths.exported_folds, task=task.name, protocol=protocol)
