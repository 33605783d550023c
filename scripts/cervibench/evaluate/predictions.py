"""The one format of predictions, and its files."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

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
OUTLINE = "outline_"
PIXEL_COUNTS = ["true_negative", "false_positive", "false_negative", "true_positive"]


@dataclass(frozen=True, kw_only=True)
class Predictions:
    """All but `classes` and `outlines` have an entry for each time that an image was tested."""

    classes: Array
    rows: Array  # positions in the samples table
    repeat: Array
    fold: Array
    truth: Array  # positions in `classes`
    scores: Array  # one for each class, or a segmentation's PIXEL_COUNTS
    thresholds: Array | None = None  # its training fold's `Thresholds`, in a screening task
    outlines: Mapping[int, Array] = field(
        default_factory=dict
    )  # by row: the first repeat's worst masks, as packed bits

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
        """Each image's score for the true class, as a mean over the repeats; or its Dice in the first repeat."""
        if segments:
            return dice(self.repeated_scores[0])
        return self.by_repeat(self.scores[np.arange(len(self.truth)), self.truth]).mean(axis=0)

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


def worst(quality: Array, patients: Array | pd.Series) -> Array:
    """The positions of the images of least quality, each of another patient."""
    order = np.argsort(quality, kind="stable")
    return order[~pd.Series(np.asarray(patients)[order]).duplicated()][:WORST]


def joined(parts: Sequence[Predictions]) -> Predictions:
    columns = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _columns(parts[0])}
    outlines = {row: mask for part in parts for row, mask in part.outlines.items()}
    return replace(parts[0], **columns, outlines=outlines)


def write_results(path: str | Path, results: Results) -> None:
    arrays: dict[str, Array] = {}
    for key, predictions in results.items():
        parts = _columns(predictions) | {"classes": predictions.classes}
        parts |= {f"{OUTLINE}{row}": mask for row, mask in predictions.outlines.items()}
        arrays |= {"/".join([*key, name]): array for name, array in parts.items()}
    write_arrays(path, arrays, compressed=True)


def read_results(paths: Iterable[str | Path]) -> Results:
    parts: dict[ResultKey, dict[str, Array]] = defaultdict(dict)
    outlines: dict[ResultKey, dict[int, Array]] = defaultdict(dict)
    for path in paths:
        for name, array in read_arrays(path).items():
            *key, part = name.split("/")
            if part.startswith(OUTLINE):
                outlines[ResultKey(*key)][int(part.removeprefix(OUTLINE))] = array
            else:
                parts[ResultKey(*key)][part] = array
    return {key: Predictions(**arrays, outlines=outlines[key]) for key, arrays in parts.items()}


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


def _columns(predictions: Predictions) -> dict[str, Any]:
    members = vars(predictions).items()
    return {name: array for name, array in members if name not in ("classes", "outlines") and array is not None}
