"""What the reference method sees of one image."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cervibench.arrays import Array


class Scene(NamedTuple):
    """A row of X."""

    picture: ArrayLike
    grid: ArrayLike  # [row, column, channel]
    token: ArrayLike
    # The first release had neither of these.
    layers: ArrayLike | None = None  # [view, depth, number]
    steps: ArrayLike = 1  # what multiplies `grid`

    @property
    def rgb(self) -> Array:
        return np.asarray(self.picture)

    @property
    def patches(self) -> Array:
        return np.multiply(self.grid, self.steps, dtype=np.float32)

    @property
    def embedding(self) -> Array:
        return np.asarray(self.token)


def scenes(X: Array) -> list[Scene]:
    return [Scene(*row) for row in X[:, : len(Scene._fields)]]


def clinical_values(X: Array) -> Array | None:
    """A matrix, if the rows have them after the scene."""
    return np.stack(list(X[:, -1])) if X.shape[1] > len(Scene._fields) else None
