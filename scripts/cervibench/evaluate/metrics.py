"""Metrics with a bootstrap over groups.

Each metric is a vector: its value on the data, then on each resample. An undefined value is NaN.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from cervibench.arrays import Array
from cervibench.evaluate.dice import dice
from cervibench.jit import kernel, reads

Metrics = dict[str, Array]


class Weights(NamedTuple):
    """Ways to count the rows: row i counts `counts[unit[i], k]` times in way k."""

    unit: Array
    counts: Array

    def sums(self, values: Array) -> Array:
        """The weighted sums [way, column] of values [row, column]."""
        rows = np.arange(len(self.unit))
        per_unit = sparse.csr_array((np.ones(len(rows)), (self.unit, rows)), (len(self.counts), len(rows))) @ values
        blocks = (slice(start, start + 4096) for start in range(0, len(per_unit), 4096))  # bounds the memory
        return np.sum([self.counts[block].T @ per_unit[block] for block in blocks], axis=0)

    def mean(self, values: Array) -> Array:
        total, count = self.sums(np.column_stack([values, np.ones(len(values))])).T
        return _ratio(total, count)

    def of(self, rows: Array) -> Weights:
        return Weights(self.unit[rows], self.counts)


def bootstrap(groups: Array | pd.Series, resamples: int, seed: int) -> Weights:
    """The data as it is, then `resamples` draws of as many groups, with replacement. The same for every method."""
    unit, names = pd.factorize(groups, sort=True)
    rng = np.random.default_rng(seed)
    counts = np.ones((resamples + 1, len(names)), np.uint8)
    for row in counts[1:]:
        row[:] = np.bincount(rng.integers(len(names), size=len(names)), minlength=len(names))
    return Weights(unit, np.ascontiguousarray(counts.T))


def classification(truth: Array, scores: Array, folds: Array, weights: Weights, screening: bool) -> Metrics:
    """From scores [repeat, row, class] and folds [repeat, row]. Rates come from the counts of all repeats.

    In a screening task the rates are those of the second class. Otherwise each is the mean over the classes, each
    against the rest, and the Brier score is summed over the classes.
    """
    classes = scores.shape[2]
    errors = ((scores - np.eye(classes)[truth]) ** 2).mean(axis=0)
    return {
        **rates_of_calls(truth, scores.argmax(axis=2), classes, weights, screening),
        "auc": mean_of_defined([auc(truth, *repeat, weights) for repeat in zip(scores, folds)]),
        "brier": weights.mean(errors[:, 1] if screening else errors.sum(axis=1)),
    }


def rates_of_calls(truth: Array, calls: Array, classes: int, weights: Weights, screening: bool) -> Metrics:
    """From the classes that were called, as [repeat, row]."""
    actual, called = np.eye(classes)[truth], np.eye(classes)[calls].mean(axis=0)
    return rates(weights.sums(actual * called), weights.sums(called), weights.sums(actual), screening)


def rates(hits: Array, calls: Array, members: Array, screening: bool) -> Metrics:
    """From the counts [way, class] of correct calls, of all calls, and of each class's members."""
    total = members.sum(axis=1, keepdims=True)
    false_calls, misses = (np.round(counts - hits, 6) for counts in (calls, members))
    rejections = np.round(total - members - false_calls, 6)
    sensitivity, specificity = _ratio(hits, members), _ratio(rejections, rejections + false_calls)
    per_class = {
        "sensitivity": sensitivity,
        "specificity": specificity,
        "ppv": _ratio(hits, calls),
        "npv": _ratio(rejections, rejections + misses),
        "positive_likelihood_ratio": _ratio(sensitivity, 1 - specificity),
        "negative_likelihood_ratio": _ratio(1 - sensitivity, specificity),
        "f1": _ratio(2 * hits, calls + members),
    }
    present = _present(members.sum(axis=0))
    means = {name: rate[:, present].mean(axis=1) for name, rate in per_class.items()}
    overall = {"accuracy": _ratio(hits.sum(axis=1), total[:, 0]), "balanced_accuracy": means["sensitivity"]}
    return overall | ({name: rate[:, 1] for name, rate in per_class.items()} if screening else means)


def _present(members: Array) -> Array:
    """The classes that a mean is taken over: those of the test images. Of a single one, means stay undefined."""
    return np.flatnonzero(members) if np.count_nonzero(members) > 1 else np.arange(len(members))


def auc(truth: Array, scores: Array, fold: Array, weights: Weights) -> Array:
    """The share of pairs of a positive and a negative row of one fold that are ranked rightly, ties counting half.

    Each fold has a model of its own, so scores of two folds are never compared. With more than two classes it is the
    mean of each against the rest.
    """
    areas = []
    for positive in scored_classes(truth, scores.shape[1]):
        order = np.lexsort((scores[:, positive], fold))
        score, unit = scores[order, positive].astype(np.float64), weights.unit[order].astype(np.int64)
        areas.append(_ranked_auc(score, truth[order] == positive, fold[order].astype(np.int64), unit, weights.counts))
    return np.mean(areas, axis=0)


def scored_classes(truth: Array, classes: int) -> Array:
    """Those that have an ROC curve. Of two classes, the first's would be the second's mirror image."""
    return np.array([1]) if classes == 2 else _present(np.bincount(truth, minlength=classes))


def mean_of_defined(vectors: Sequence[Array]) -> Array:
    return _ratio(np.nansum(vectors, axis=0), np.isfinite(vectors).sum(axis=0))


def segmentation(counts: Array, weights: Weights) -> Metrics:
    """From pixel counts [repeat, row, 4]: the mean of the images' Dice, and rates over all pixels."""
    background, extra, missed, found = weights.sums(counts.mean(axis=0)).T
    pairs = ((background, found), (background + missed, found + extra), (background + extra, found + missed))
    hits, calls, members = map(np.column_stack, pairs)
    return {"dice": weights.mean(dice(counts).mean(axis=0)), **rates(hits, calls, members, True)}


def _ratio(top: Array, bottom: Array) -> Array:
    return np.divide(top, bottom, out=np.full(np.shape(top), np.nan), where=bottom > 0)


@kernel((reads("float64", 1), reads("boolean", 1), reads("int64", 1), reads("int64", 1), reads("uint8", 2)))
def _ranked_auc(score: Array, positive: Array, fold: Array, unit: Array, counts: Array) -> Array:
    """The rows come fold by fold, in ascending order of score; all the ways of counting advance together."""
    ways = counts.shape[1]
    wins, pairs, positives, negatives = np.zeros(ways), np.zeros(ways), np.zeros(ways), np.zeros(ways)
    tied = np.zeros((2, ways))
    for row in range(score.size):
        side, count = tied[int(positive[row])], counts[unit[row]]
        for way in range(ways):
            side[way] += count[way]

        fold_ends = row + 1 == score.size or fold[row + 1] != fold[row]
        if fold_ends or score[row + 1] != score[row]:
            for way in range(ways):
                wins[way] += tied[1, way] * (negatives[way] + tied[0, way] / 2)
                negatives[way] += tied[0, way]
                positives[way] += tied[1, way]
            tied[:] = 0
        if fold_ends:
            for way in range(ways):
                pairs[way] += positives[way] * negatives[way]
                positives[way], negatives[way] = 0, 0
    for way in range(ways):
        wins[way] /= pairs[way]
    return wins
