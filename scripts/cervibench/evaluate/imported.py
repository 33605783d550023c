"""Predictions made elsewhere, checked against the exported folds."""

from pathlib import Path

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.datasets.grid import number, read_rows
from cervibench.datasets.spelling import plain
from cervibench.errors import InputError
from cervibench.evaluate.operating_points import thresholds
from cervibench.evaluate.predictions import Predictions
from cervibench.evaluate.protocols import exported_folds
from cervibench.specs import Method, Task

SHOWN = 20


def read_imported(
    method: Method, data: Dataset, task: Task, protocol: str, samples: pd.DataFrame, folds: Array
) -> Predictions:
    """From the columns image, repeat, fold and score_CLASS. `folds` has each of the `samples`' fold in each repeat."""
    path = Path(dict(method.imported)[protocol])
    position = {image: index for index, image in enumerate(samples["image"])}
    columns = [plain(f"score_{name}") for name in task.classes]
    scores = np.full((*folds.shape, len(columns)), np.nan)
    seen, problems = set(), []
    for row_number, row in read_rows(
        path, ["image", "repeat", "fold", *columns], limit=2 * len(folds) * len(data.samples)
    ):
        try:
            repeat, fold, *values = (number(row[column]) for column in ("repeat", "fold", *columns))
            if row["image"] not in position or repeat not in range(len(folds)):
                raise ValueError(f"the folds have no image {row['image']} in repeat {row['repeat']}")
            at = (int(repeat), position[row["image"]])
            if at in seen:
                raise ValueError(f"{row['image']} is in repeat {row['repeat']} twice")
            seen.add(at)
            if fold != folds[at]:
                raise ValueError(f"{row['image']} belongs to fold {folds[at]}, not {row['fold']}")
            if not (all(0 <= value <= 1 for value in values) and abs(sum(values) - 1) < 0.02):
                raise ValueError("the scores must lie from 0 to 1 and sum to 1")
            scores[at] = values
        except ValueError as error:
            problems.append(f"row {row_number}: {error}")
    if len(seen) < folds.size:
        problems.insert(0, f"{folds.size - len(seen)} of the {folds.size} rows are missing")
    if problems:
        heading = f"{path} does not match {exported_folds(data, task, protocol)} ({len(problems)} problems):"
        raise InputError("\n  ".join([heading, *problems[:SHOWN]]))

    return Predictions(
        classes=np.array(task.classes),
        rows=np.tile(samples.index, len(folds)),
        repeat=np.repeat(np.arange(len(folds)), len(samples)),
        fold=folds.ravel(),
        truth=np.tile(samples["truth"], len(folds)),
        scores=scores.reshape(folds.size, -1),
        thresholds=_thresholds(samples["truth"].to_numpy(), scores, folds) if task.screening else None,
    )


def _thresholds(truth: Array, scores: Array, folds: Array) -> Array:
    """Each row's, from the scores that the file gives to the rows of its training fold."""
    rows = []
    for repeat, assigned in zip(scores, folds):
        of_folds = [thresholds(truth[assigned != k], repeat[assigned != k]) for k in range(assigned.max() + 1)]
        rows.append(np.array(of_folds)[assigned])
    return np.concatenate(rows)
