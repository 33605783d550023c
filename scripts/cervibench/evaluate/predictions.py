"""Out-of-fold predictions as rows, and their files."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.errors import InputError
from cervibench.evaluate.dice import dice
from cervibench.export import write_csv
from cervibench.store import read_arrays, write_arrays, write_bytes

PIXEL_COUNTS = ["true_negative", "false_positive", "false_negative", "true_positive"]


class Run(NamedTuple):
    """A prediction per row. `rows` are positions in the samples table; `truth` and `scores` follow `classes`."""

    rows: Array
    repeat: Array
    fold: Array
    truth: Array
    scores: Array
    classes: Array

    @property
    def predicted(self) -> Array:
        return self.scores.argmax(axis=1)

    def where(self, kept: Array) -> "Run":
        return Run._make([*(column[kept] for column in self[:-1]), self.classes])


def as_run(data: Dataset, task: str, protocol: str, scores: Array) -> Run:
    """From scores [repeat, image, class] on the shared folds."""
    samples, repeats = data.task(task), len(scores)
    rows, truth = np.tile(samples.index, repeats), np.tile(samples["truth"], repeats)
    repeat, fold = np.repeat(np.arange(repeats), len(samples)), data.folds(task, protocol)[:repeats].ravel()
    return Run(rows, repeat, fold, truth, scores.reshape(len(rows), -1), np.array(data.plan["tasks"][task]["classes"]))


def export(data: Dataset, task: str, protocol: str, method: str, run: Run) -> None:
    """Write predictions/TASK/PROTOCOL/METHOD.csv, and the data set's marks beside it."""
    frame = (
        data.samples[["image", "group"]].iloc[run.rows].assign(repeat=run.repeat, fold=run.fold).reset_index(drop=True)
    )
    if data.plan["tasks"][task]["segments"]:
        results = pd.DataFrame(run.scores.astype(np.int64), columns=PIXEL_COUNTS).assign(dice=dice(run.scores))
    else:
        frame = frame.assign(truth=run.classes[run.truth], predicted=run.classes[run.predicted])
        results = pd.DataFrame(run.scores, columns=[f"score_{name}" for name in run.classes])
    folder = data.root / "predictions" / task / protocol
    write_csv(folder / f"{method}.csv", frame.join(results))
    if data.plan["marks"]:
        write_bytes(folder / "NOTE.txt", "\n".join([*data.plan["marks"], ""]).encode())
    else:
        (folder / "NOTE.txt").unlink(missing_ok=True)


def export_stored(data: Dataset, stored: Path, task: str, protocol: str, method: str) -> None:
    """Export one method's predictions from the file of the job that made them."""
    try:
        if protocol == "as_published":
            run = read_runs(stored)[method]
        else:
            run = as_run(data, task, protocol, read_arrays(stored)[f"{task}/{protocol}/{method}"])
    except KeyError:
        raise InputError(f"{method} has no {protocol} predictions for the task {task}") from None
    export(data, task, protocol, method, run)


def write_runs(path: str | Path, runs: Mapping[str, Run]) -> None:
    write_arrays(path, {f"{name}/{part}": array for name, run in runs.items() for part, array in run._asdict().items()})


def read_runs(path: str | Path) -> dict[str, Run]:
    arrays = read_arrays(path)
    names = dict.fromkeys(key.partition("/")[0] for key in arrays)
    return {name: Run(*(arrays[f"{name}/{part}"] for part in Run._fields)) for name in names}
