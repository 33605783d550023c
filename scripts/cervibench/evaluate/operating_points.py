"""Thresholds on the diseased class's score. An image is flagged if its score reaches one."""

from typing import NamedTuple

import numpy as np

from cervibench.arrays import Array

SENSITIVITY = 0.95


class Thresholds(NamedTuple):
    """NaN where the training rows are too few to set one."""

    at_balance: float = np.nan  # where sensitivity and specificity are nearest to each other
    at_95: float = np.nan  # where 95% of new diseased images are expected to be flagged


def thresholds(truth: Array, scores: Array) -> Thresholds:
    """From the scores [row, class] that training rows got from models which had not seen their groups."""
    healthy, diseased = (np.sort(scores[truth == label, 1]) for label in (0, 1))
    if not len(healthy) or not len(diseased):
        return Thresholds()

    # A new score lies below the k-th lowest of n with a chance of k / (n + 1).
    rank = max(1, int(round((1 - SENSITIVITY) * (len(diseased) + 1), 9)))
    return Thresholds(at_balance=_balance(healthy, diseased), at_95=float(diseased[rank - 1]))


def _balance(healthy: Array, diseased: Array) -> float:
    values = np.union1d(healthy, diseased)
    if len(values) == 1:
        return float(values[0])
    specificity = np.searchsorted(healthy, values[1:]) / len(healthy)
    sensitivity = 1 - np.searchsorted(diseased, values[1:]) / len(diseased)
    best = np.abs(sensitivity - specificity).argmin()
    return float(values[best : best + 2].mean())
