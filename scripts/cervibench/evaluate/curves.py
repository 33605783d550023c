"""The ROC curve whose area is the benchmark's AUC, and its band."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_curve

from cervibench.arrays import Array
from cervibench.evaluate.metrics import Weights, mean_of_defined, scored_classes
from cervibench.evaluate.predictions import Predictions
from cervibench.jit import kernel, reads

BAND_AT = np.linspace(0, 1, 101)  # rates of false positives


class Curve(NamedTuple):
    """Its corners, in order."""

    false_positives: Array
    true_positives: Array

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.true_positives, self.false_positives))


def mean_roc(run: Predictions) -> Curve | None:
    """The mean height of the folds' curves, each weighted by its pairs; then the mean over classes and repeats.

    None if no fold holds two classes.
    """
    curves, weights = [], []
    for repeat in np.unique(run.repeat):
        of_repeat = run.where(run.repeat == repeat)
        folds = [of_repeat.where(of_repeat.fold == fold) for fold in np.unique(of_repeat.fold)]
        for label in scored_classes(run.truth, len(run.classes)):
            pairs = np.array([(fold.truth == label).sum() * (fold.truth != label).sum() for fold in folds])
            for index in np.flatnonzero(pairs):
                curves.append(Curve(*roc_curve(folds[index].truth == label, folds[index].scores[:, label])[:2]))
                weights.append(pairs[index] / pairs.sum())
    if not curves:
        return None

    corners = np.unique(np.concatenate([curve.false_positives for curve in curves]))
    heights = sum(weight * _heights(curve, corners) for curve, weight in zip(curves, weights)) / sum(weights)
    return Curve(np.repeat(corners, 2), np.ravel(heights))


def _heights(curve: Curve, at: Array) -> Array:
    """[place, (lowest, highest)]. The two differ where the curve rises straight up."""
    across, up = curve
    first, last = np.searchsorted(across, at, "left"), np.searchsorted(across, at, "right") - 1
    on_a_corner = first <= last
    return np.where(on_a_corner[:, None], np.column_stack([up[first], up[last]]), np.interp(at, across, up)[:, None])


def roc_band(run: Predictions, weights: Weights) -> Array:
    """[(low, high), BAND_AT]: the middle 95% of the mean curve's heights over the resamples of `weights`."""
    curves = []
    for repeat in np.unique(run.repeat):
        rows = np.flatnonzero(run.repeat == repeat)
        for label in scored_classes(run.truth, len(run.classes)):
            order = rows[np.lexsort((-run.scores[rows, label], run.fold[rows]))]
            fold_starts = np.flatnonzero(np.diff(run.fold[order], prepend=-1, append=-1))
            score, unit = run.scores[order, label].astype(np.float64), weights.unit[order].astype(np.int64)
            curves.append(_resampled_heights(score, run.truth[order] == label, fold_starts, unit, weights.counts))
    heights = mean_of_defined(curves)[1:]
    defined = heights[np.isfinite(heights[:, 0])]
    if len(defined) < max(1, 0.9 * len(heights)):  # as for any interval
        return np.full((2, len(BAND_AT)), np.nan)
    return np.percentile(defined, [2.5, 97.5], axis=0)


@kernel((reads("float64", 1), reads("boolean", 1), reads("int64", 1), reads("int64", 1), reads("uint8", 2)))
def _resampled_heights(score: Array, positive: Array, fold_starts: Array, unit: Array, counts: Array) -> Array:
    """[way of counting, BAND_AT]. The rows come fold by fold, in descending order of score."""
    steps = BAND_AT.size - 1
    heights = np.zeros((counts.shape[1], steps + 1))
    for way in range(counts.shape[1]):
        for fold in range(fold_starts.size - 1):
            start, end = fold_starts[fold], fold_starts[fold + 1]
            negatives = 0
            for row in range(start, end):
                negatives += 0 if positive[row] else counts[unit[row], way]

            # Each run of tied scores is a straight piece of the curve, from the corner (across, up).
            across, up, right, rise, step = 0, 0, 0, 0, 0
            for row in range(start, end):
                if positive[row]:
                    rise += counts[unit[row], way]
                else:
                    right += counts[unit[row], way]
                if row + 1 == end or score[row + 1] != score[row]:
                    while step * negatives < (across + right) * steps:
                        heights[way, step] += negatives * (up + rise * (step * negatives / steps - across) / right)
                        step += 1
                    across, up, right, rise = across + right, up + rise, 0, 0
            heights[way, steps] += negatives * up
        heights[way] /= heights[way, steps]
    return heights
