"""The one format of predictions, and its files."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.claims import Claims
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.dice import dice
from cervibench.evaluate.operating_points import Thresholds
from cervibench.export import write_csv
from cervibench.store import read_arrays, write_arrays

WORST = 8
PIXEL_COUNTS = ["true_negative", "false_positive", "false_negative", "true_positive"]


@dataclass(frozen=True, kw_only=True)
class Predictions:
    """All but `classes` have an entry for each time that an image was tested."""

    classes: Array
    rows: Array  # positions in the samples table
    repeat: Array
    fold: Array
    truth: Array  # positions in `classes`
    scores: Array  # one for each class, or a segmentation's PIXEL_COUNTS
    thresholds: Array | None = None  # its training fold's `Thresholds`, in a screening task

    @property
    def predicted(self) -> Array:
        return self.scores.argmax(axis=1)

    def where(self, kept: Array) -> Predictions:
        return replace(self, **{name: column[kept] for name, column in _columns(self).items()})

    def in_order(self) -> Predictions:
        return self.where(np.lexsort((self.rows, self.repeat)))

    def by_repeat(self, column: Array) -> Array:
        """A column as [repeat, image, …]. For predictions `in_order`, where each repeat tests every image once."""
        return column.reshape(self.repeat[-1] + 1, -1, *column.shape[1:])

    @property
    def repeated_scores(self) -> Array:
        return self.by_repeat(self.scores)

    @property
    def repeated_folds(self) -> Array:
        return self.by_repeat(self.fold)

    def quality(self, segments: bool = False) -> Array:
        """Each image's Dice, or its score for the true class, as a mean over the repeats."""
        each = dice(self.scores) if segments else self.scores[np.arange(len(self.truth)), self.truth]
        return self.by_repeat(each).mean(axis=0)

    def worst(self, segments: bool = False) -> Array:
        """The positions of the images of least `quality`."""
        return np.argsort(self.quality(segments), kind="stable")[:WORST]

    def flags(self) -> dict[str, Array]:
        """For each operating point: 1 where the score reaches its threshold, 0 where not, and NaN without one."""
        if self.thresholds is None:
            return {}
        reached = np.where(np.isnan(self.thresholds), np.nan, self.scores[:, 1:] >= self.thresholds)
        return dict(zip(Thresholds._fields, reached.T))


class ResultKey(NamedTuple):
    task: str
    protocol: str
    method: str


Results = Mapping[ResultKey, Predictions]


def joined(parts: Sequence[Predictions]) -> Predictions:
    columns = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _columns(parts[0])}
    return replace(parts[0], **columns)


def write_results(path: str | Path, results: Results) -> None:
    arrays: dict[str, Array] = {}
    for key, predictions in results.items():
        parts = _columns(predictions) | {"classes": predictions.classes}
        arrays |= {"/".join([*key, name]): array for name, array in parts.items()}
    write_arrays(path, arrays, compressed=True)


def read_results(paths: Iterable[str | Path]) -> Results:
    parts: dict[ResultKey, dict[str, Array]] = defaultdict(dict)
    for path in paths:
        for name, array in read_arrays(path).items():
            *key, part = name.split("/")
            parts[ResultKey(*key)][part] = array
    return {key: Predictions(**arrays) for key, arrays in parts.items()}


def export_results(data: Dataset, results: Results, claims: Claims) -> None:
    files = {key: data.folder.file(data.folder.paths.predictions, **key._asdict()) for key in results}
    claims.add(files.values())
    segmenting = [task.name for task in data.summary.all_tasks if task.segments]
    for key, path in files.items():
        # Rounding would tie close scores, and the file would no longer give the benchmark's AUC.
        write_csv(path, _as_frame(data, results[key], key.task in segmenting), exact=True)


def _as_frame(data: Dataset, predictions: Predictions, segments: bool) -> pd.DataFrame:
    names = data.samples[["image", "group"]].iloc[predictions.rows].reset_index(drop=True)
    frame = names.assign(repeat=predictions.repeat, fold=predictions.fold)
    scores, classes = predictions.scores, predictions.classes
    if segments:
        return frame.join(pd.DataFrame(scores.astype(np.int64), columns=PIXEL_COUNTS)).assign(dice=dice(scores))
    frame = frame.assign(truth=classes[predictions.truth], predicted=classes[predictions.predicted])
    frame = frame.join(pd.DataFrame(scores, columns=[f"score_{name}" for name in classes]))
    return frame.assign(
        **{f"flagged_{point}": pd.array(flags, "boolean") for point, flags in predictions.flags().items()}
    )


def _columns(predictions: Predictions) -> dict[str, Array]:
    return {name: array for name, array in vars(predictions).items() if name != "classes" and array is not None}
