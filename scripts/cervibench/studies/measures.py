"""The papers' metrics, under any way of counting the rows: once for each draw, or once for each bootstrap resample."""

from collections.abc import Callable

import numpy as np

from cervibench.arrays import Array
from cervibench.evaluate.metrics import Metrics, Weights, classification, segmentation
from cervibench.evaluate.predictions import Predictions

MAJORITY = "majority"  # the accuracy of always answering with the commonest class


def each(unit: Array) -> Weights:
    """One way of counting for each value of `unit`, such as a draw's number."""
    return Weights(unit, np.eye(unit.max(initial=0) + 1, dtype=np.uint8))


def each_draw(run: Predictions) -> Weights:
    return each(run.repeat)


def accuracy(run: Predictions, weights: Weights) -> Metrics:
    return {"accuracy": weights.mean(run.predicted == run.truth), MAJORITY: _majority(run.truth, weights)}


def image_metrics(run: Predictions, weights: Weights, screening: bool) -> Metrics:
    metrics = classification(run.truth, run.scores[None], run.fold[None], weights, screening)
    return as_papers_name_them(metrics, run.truth, weights)


def as_papers_name_them(metrics: Metrics, truth: Array, weights: Weights) -> Metrics:
    return _with_other_names(metrics) | {MAJORITY: _majority(truth, weights)}


def pixel_metrics(
    run: Predictions, outlined: Predictions, weights_of: Callable[[Predictions], Weights], if_positive: bool = True
) -> Metrics:
    """Of the segmentation `outlined`, on those of a classifier's test images that have an expert's mask.

    With `if_positive` the mask is empty on each image that the classifier calls normal.
    """
    run = run.where(np.isin(run.rows, outlined.rows))
    counts = outlined.scores[np.searchsorted(outlined.rows, run.rows)]
    background, extra, missed, hits = counts.T
    if if_positive:
        empty = np.column_stack([background + extra, 0 * extra, missed + hits, 0 * hits])
        counts = np.where(run.predicted[:, None] == 1, counts, empty)

    weights = weights_of(run)
    majority = _largest_share(weights.sums(np.column_stack([background + extra, missed + hits])))
    return _with_other_names(segmentation(counts[None], weights)) | {MAJORITY: majority}


def chance(metric: str, majority: float) -> float:
    """What a method scores without looking at the picture. Undefined for a metric that it can set as it likes."""
    return {"accuracy": majority, "balanced_accuracy": 0.5, "auc": 0.5}.get(metric, np.nan)


def _majority(truth: Array, weights: Weights) -> Array:
    return _largest_share(weights.sums(np.eye(truth.max(initial=0) + 1)[truth]))


def _largest_share(members: Array) -> Array:
    total = members.sum(axis=1)
    return np.divide(members.max(axis=1), total, out=np.full(len(total), np.nan), where=total > 0)


def _with_other_names(metrics: Metrics) -> Metrics:
    others = {"precision": metrics["ppv"], "recall": metrics["sensitivity"]}
    others |= {"false_positive_rate": 1 - metrics["specificity"], "false_negative_rate": 1 - metrics["sensitivity"]}
    return metrics | others
