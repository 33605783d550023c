"""How a data set is split. One set of folds serves all of its tasks and methods."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.atomic import write_lines
from cervibench.claims import Claims
from cervibench.datasets.dataset import Dataset
from cervibench.datasets.overlap import Overlap
from cervibench.errors import InputError
from cervibench.evaluate.examples import Examples
from cervibench.export import write_csv
from cervibench.models.splits import ABSENT, group_folds
from cervibench.specs import HELD_OUT, LEAK_FREE, Protocol, Task, external

DRAWS = 20
Folds = Mapping[str, Array]  # by protocol: each sample's test fold, or ABSENT; a row per repeat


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


def each_site(site: Array, examples: Examples) -> Iterator[Split]:
    """Test each site on the others. A group that has been at the tested site is not trained on.

    Choices inside training keep the sites apart too, where every class is at two training sites or more.
    """
    _, first_rows, group = np.unique(examples.groups, return_index=True, return_inverse=True)
    home = site[first_rows][group]
    for fold in np.unique(site).tolist():
        train = np.flatnonzero(~np.isin(group, group[site == fold]))
        spread = pd.Series(home[train]).groupby(examples.truth[train]).nunique().min() >= 2
        yield Split(0, fold, train, np.flatnonzero(site == fold), (home if spread else examples.groups)[train])


def one_split(training: Examples, testing: Examples) -> Split:
    return Split(0, 0, np.arange(len(training.rows)), np.arange(len(testing.rows)), training.groups)


def tested_samples(data: Dataset, task: Task, protocol: Protocol) -> pd.DataFrame:
    return data.held_out(task) if protocol.tests == "a fixed set" else data.samples_of(task)


def draw_folds(data: Dataset, *, folds: int, repeats: int, comparison_repeats: int, seed: int) -> Folds:
    assigned = {}
    for protocol in data.summary.protocols:
        if tasks := [task for task in data.summary.tasks if protocol.name in task.protocols]:
            rows = data.samples[data.samples[HELD_OUT] == (protocol.tests == "a fixed set")]
            groups = pd.factorize(rows[protocol.kept_apart], sort=True)[0]
            count = repeats if protocol.name == LEAK_FREE else comparison_repeats
            if protocol.tests == "folds":
                truths = [data.samples_of(task)["truth"].reindex(rows.index, fill_value=ABSENT) for task in tasks]
                drawn = repeated_folds(np.column_stack(truths), groups, folds=folds, repeats=count, seed=seed)
            else:
                drawn = (groups if protocol.tests == "each value" else np.zeros_like(groups))[None]
            assigned[protocol.name] = np.full((len(drawn), len(data.samples)), ABSENT)
            assigned[protocol.name][:, rows.index] = drawn
    return assigned


def refuse_without_classes(data: Dataset) -> None:
    if all(task.segments for task in data.summary.tasks):
        raise InputError("\n  ".join([f"the data set {data.name} has no classes to learn:", *data.summary.skipped]))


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
        for protocol in map(data.summary.protocol, task.protocols):
            rows = tested_samples(data, task, protocol)
            path = exported_folds(data, task, protocol.name)
            claims.add([path])
            write_folds(path, rows, task, folds[protocol.name][:, rows.index])


def export_external(
    data: Dataset, tasks: Iterable[Task], overlap: Overlap, marks: Sequence[str], claims: Claims
) -> None:
    """Each task's test images, and the note that stands beside its predictions."""
    protocol = external(overlap.train)
    for task in tasks:
        rows = overlap.tested(data, task)
        if rows.empty:
            raise InputError(
                f"external: every patient of the task {task.name} of {data.name} is also in {overlap.train}. "
                "If equal ids are other people, add `same_patients: false` to the pair."
            )
        path = exported_folds(data, task, protocol)
        claims.add([path])
        write_folds(path, rows, task, np.zeros((1, len(rows)), int))
        if marks:
            note = data.folder.file(data.folder.paths.note, task=task.name, protocol=protocol)
            claims.add([note])
            write_lines(note, marks)


def write_folds(path: Path, rows: pd.DataFrame, task: Task, folds: Array) -> None:
    repeated = [
        rows[["image", "group"]].assign(repeat=repeat, fold=assigned, truth=rows[task.column])
        for repeat, assigned in enumerate(folds)
    ]
    write_csv(path, pd.concat(repeated))


def exported_folds(data: Dataset, task: Task, protocol: str) -> Path:
    return data.folder.file(data.folder.paths.exported_folds, task=task.name, protocol=protocol)
