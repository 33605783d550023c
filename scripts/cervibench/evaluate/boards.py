"""The methods that meet on the same test images."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from cervibench.datasets.dataset import Dataset
from cervibench.datasets.overlap import Overlap
from cervibench.evaluate.predictions import Predictions, ResultKey, Results
from cervibench.evaluate.scorer import Scorer
from cervibench.specs import RANDOM_SPLIT, Method, Task, Transfer
from cervibench.wording import joined_notes


@dataclass(frozen=True, kw_only=True)
class Board:
    """One task under one protocol."""

    task: Task
    protocol: str
    methods: tuple[Method, ...]
    runs: tuple[Predictions, ...]  # a method's each
    samples: pd.DataFrame  # those that are tested, with their `truth`
    train: str | None = None  # the data set that the methods have learnt from, if it is another
    trained_task: str | None = None  # and its task
    resampled: str = "group"  # the column whose values the bootstrap draws
    marks: tuple[str, ...] = ()  # those of a training set that is not the tested one

    def scorer(self, resamples: int, seed: int) -> Scorer:
        return Scorer(self.samples, self.task, resamples, seed, self.resampled)

    def note(self, method: Method) -> str:
        return joined_notes(*self.marks, method.note)


def boards_of(
    data: Dataset,
    methods: Sequence[Method],
    transfers: Sequence[Transfer],
    overlaps: Sequence[Overlap],
    results: Results,
) -> Iterator[Board]:
    """A task's boards follow each other, `leak_free` first."""
    for task in data.summary.all_tasks:
        for protocol in map(data.summary.protocol, task.protocols):
            entrants = [method for method in methods if protocol.name in method.protocols(task.name)]
            board = _board(data, task, protocol.name, entrants, results)
            # A random split's images are resampled by group too, and sites are too few to be resampled.
            drawn = protocol.tests == "folds" and protocol.name != RANDOM_SPLIT
            yield replace(board, resampled=protocol.kept_apart if drawn else "group")

        for transfer, overlap in zip(transfers, overlaps):
            if found := [entrant for entrant in transfer.entrants if entrant.tested_on.name == task.name]:
                board = _board(data, found[0].tested_on, transfer.protocol, [each.method for each in found], results)
                marks = (*transfer.marks, *overlap.marks)
                yield replace(board, train=transfer.train, trained_task=found[0].trained_on.name, marks=marks)


def _board(data: Dataset, task: Task, protocol: str, methods: Sequence[Method], results: Results) -> Board:
    runs = tuple(results[ResultKey(task.name, protocol, method.name)] for method in methods)
    samples = data.labelled(task, runs[0].rows[runs[0].repeat == 0])
    return Board(task=task, protocol=protocol, methods=tuple(methods), runs=runs, samples=samples)
