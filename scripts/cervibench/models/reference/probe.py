"""From DINOv2's grid of patches to a map of the lesion: a linear probe, since outlined photographs are few."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from cervibench.arrays import Array
from cervibench.images import resize
from cervibench.segment.regions import REGION

CONTEXT = 1 / 8  # the σ of a patch's surroundings, as a share of the picture's height
PENALTY = 0.5  # times the patches' mean variance


def fit(grids: Iterable[Array], masks: Iterable[Array]) -> dict[str, Array]:
    """Ridge regression of each patch's share of lesion on the patch and on the mean of its surroundings."""
    moments: Any = np.float64(0)
    for grid, mask in zip(grids, masks):
        rows, columns, channels = grid.shape
        share = resize((mask == REGION).astype(np.float32), columns, rows)
        table = np.dstack([grid, _surroundings(grid), share, np.ones_like(share)]).reshape(rows * columns, -1)
        moments += table.T @ table
    means = moments[-1, :-1] / moments[-1, -1]
    covariance = moments[:-1, :-1] / moments[-1, -1] - np.outer(means, means)
    ridge = (PENALTY * covariance.diagonal()[:channels].mean() + 1e-6) * np.eye(2 * channels)
    slopes = np.linalg.solve(covariance[:-1, :-1] + ridge, covariance[:-1, -1])
    return {
        "slopes": slopes.reshape(2, channels).T.astype(np.float32),
        "intercept": np.array(means[-1] - means[:-1] @ slopes),
    }


def apply(weights: dict[str, Array], grids: Array) -> Array:
    """Maps [image, row, column, 1] from 0 to 1."""
    maps = [both[..., :1] + _surroundings(both[..., 1:]) for both in grids @ weights["slopes"]]
    return np.clip(np.stack(maps) + np.float32(weights["intercept"]), 1e-4, 1)


def _surroundings(grid: Array) -> Array:
    rows, columns = grid.shape[:2]
    bells = (np.exp(-0.5 * (np.subtract.outer(range(n), range(n)) / (CONTEXT * rows)) ** 2) for n in (rows, columns))
    down, across = ((bell / bell.sum(axis=1, keepdims=True)).astype(np.float32) for bell in bells)
    return across @ (down @ grid.reshape(rows, -1)).reshape(grid.shape)
