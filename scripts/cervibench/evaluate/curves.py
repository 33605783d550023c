"""The ROC curve whose area is the benchmark's AUC."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_curve

from cervibench.arrays import Array
from cervibench.evaluate.metrics import scored_classes
from cervibench.evaluate.predictions import Predictions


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
