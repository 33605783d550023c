"""Segmenters that need no network. A segmenter takes rows of pictures and predicts a boolean mask for each."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from cervibench.arrays import Array
from cervibench.images import resize
from cervibench.segment.regions import REGION

SIDE = 96


class StoredMask(BaseEstimator):
    """A mask that a stage has drawn without learning anything."""

    def fit(self, X: Array, y: Array) -> Self:
        return self

    def segment(self, X: Array) -> Iterator[Array]:
        return (np.asarray(mask) > 0 for mask in X[:, 0])


class MeanMask(BaseEstimator):
    """The control: the training masks' mean, cut where that gives the best training Dice, whatever is shown."""

    def fit(self, X: Array, y: Array) -> Self:
        """`y` holds the expert masks."""
        masks = np.stack([resize((np.asarray(mask) == REGION).astype(np.uint8), SIDE, SIDE).ravel() for mask in y])
        mean = masks.mean(axis=0, dtype=np.float32)
        cuts = np.linspace(0.05, 0.95, 19)
        shapes = (mean[:, None] > cuts).astype(np.float32)
        dice = 2 * (masks @ shapes) / (masks.sum(axis=1)[:, None] + shapes.sum(axis=0) + 1e-9)
        self.mean_, self.cut_ = mean.reshape(SIDE, SIDE), float(cuts[dice.mean(axis=0).argmax()])
        return self

    def segment(self, X: Array) -> Iterator[Array]:
        return (resize(self.mean_, *np.asarray(rgb).shape[1::-1]) > self.cut_ for rgb in X[:, 0])
