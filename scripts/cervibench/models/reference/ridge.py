"""Kernel ridge regression, with each training row's output from a fit that has not seen its group."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy import linalg

from cervibench.arrays import Array

JITTER = 1e-4  # keeps equal landmarks, and a kernel's rounding to float32, from making a system singular
CHUNK = 4000


class Fit(NamedTuple):
    weights: Array  # [landmark, target]
    unseen: Array  # [row, target]


def exact_fits(kernel: Array, targets: Array, groups: Array, penalties: Sequence[float]) -> Iterator[Fit]:
    """Every row is a landmark. Leaving one group out then has a closed form."""
    order = np.argsort(groups, kind="stable")
    _, starts, sizes = np.unique(groups[order], return_index=True, return_counts=True)
    equally_large = [order[starts[sizes == size][:, None] + np.arange(size)] for size in np.unique(sizes)]
    for penalty in penalties:
        inverse = linalg.inv(kernel + penalty * np.eye(len(kernel)), assume_a="pos", check_finite=False)
        weights, unseen = inverse @ targets, targets.copy()
        for rows in equally_large:
            unseen[rows] -= np.linalg.solve(inverse[rows[:, :, None], rows[:, None, :]], weights[rows])
        yield Fit(weights, unseen)


def landmark_fits(
    kernel: Array, landmarks: Array, targets: Array, folds: Array, penalties: Sequence[float]
) -> Iterator[Fit]:
    """All rows count, but only the `landmarks` have weights (Nyström's method), so time grows as the rows do."""
    members = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
    moments = [_moments(kernel, targets, rows) for rows in members]
    gram, cross = (reduce(np.add, parts) for parts in zip(*moments))
    among = kernel[landmarks].astype(np.float64) + JITTER * np.eye(len(landmarks))

    def solved(gram: Array, cross: Array, penalty: float) -> Array:
        return linalg.cho_solve(linalg.cho_factor(gram + penalty * among, check_finite=False), cross)

    for penalty in penalties:
        unseen = np.empty_like(targets)
        for rows, (own_gram, own_cross) in zip(members, moments):
            unseen[rows] = kernel[rows] @ solved(gram - own_gram, cross - own_cross, penalty)
        yield Fit(solved(gram, cross, penalty), unseen)


def _moments(kernel: Array, targets: Array, rows: Array) -> tuple[Array, Array]:
    gram, cross = np.zeros((kernel.shape[1],) * 2), np.zeros((kernel.shape[1], targets.shape[1]))
    for start in range(0, len(rows), CHUNK):
        some = rows[start : start + CHUNK]
        part = kernel[some].astype(np.float64)
        gram += part.T @ part
        cross += part.T @ targets[some]
    return gram, cross
