"""The Gaussian kernel of one block of features."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from cervibench.arrays import Array

CHUNK = 2000  # rows in float32 at a time


class BlockKernel(BaseEstimator):
    """The mean over a block's layers of exp(−width · mean squared difference), on standardised numbers.

    A block is [row, layer, number]. The kernel is between any rows and the landmarks that it was fitted on.
    """

    def __init__(self, width: float = 0.25) -> None:
        self.width = width

    def fit(self, landmarks: Array) -> Self:
        numbers = landmarks.astype(np.float32)
        self.mean_ = numbers.mean(axis=0)
        spread = np.sqrt(np.square(numbers - self.mean_).mean(axis=0))
        varies = spread > 1e-4 * np.abs(self.mean_)
        counted = np.maximum(varies.sum(axis=1, keepdims=True), 1)
        self.factor_ = (np.sqrt(self.width / counted) * varies / np.where(varies, spread, 1)).astype(np.float32)
        return self

    def between(self, rows: Array, landmarks: Array) -> Array:
        kernel = np.zeros((len(rows), len(landmarks)), np.float32)
        for layer in range(rows.shape[1]):
            known = self._scaled(landmarks, layer)
            known_norms = np.einsum("ij,ij->i", known, known)
            # NumPy does half the work for the product of an array with itself.
            starts = [0] if rows is landmarks else range(0, len(rows), CHUNK)
            for start in starts:
                some = known if rows is landmarks else self._scaled(rows[start : start + CHUNK], layer)
                exponent = 2 * (some @ known.T)
                exponent -= known_norms
                exponent -= np.einsum("ij,ij->i", some, some)[:, None]
                kernel[start : start + len(some)] += np.exp(np.minimum(exponent, 0, out=exponent), out=exponent)
        return kernel / rows.shape[1]

    def _scaled(self, block: Array, layer: int) -> Array:
        return (block[:, layer].astype(np.float32) - self.mean_[layer]) * self.factor_[layer]
