"""Fusing blocks of features into calibrated probabilities."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler

from cervibench.arrays import Array


class Fusion(BaseEstimator):
    """Kernel ridge regression on the mean of the blocks' Gaussian kernels, then a logistic model on its outputs.

    The logistic model is fitted on leave-one-group-out outputs, which have a closed form, so that it calibrates
    against unseen patients. The same outputs choose the ridge penalty and set the operating points.
    """

    def __init__(self, width: float = 0.25, penalties: tuple[float, ...] = (0.03, 0.3, 3)) -> None:
        self.width = width
        self.penalties = penalties

    def fit(self, blocks: Mapping[str, Array], y: Array, groups: Array, grades: Array) -> Self:
        """The regression's targets are `grades`: labels at least as fine as the classes `y`."""
        self.scalers_ = {name: StandardScaler().fit(block) for name, block in blocks.items()}
        self.rows_ = self._scaled(blocks)
        targets = (grades[:, None] == np.unique(grades)).astype(np.float64)
        targets -= targets.mean(axis=0)
        kernel, members = self._kernel(self.rows_), [np.flatnonzero(groups == group) for group in np.unique(groups)]
        fits = [_ridge(kernel, targets, members, penalty) for penalty in self.penalties]
        self.weights_, unseen = min(fits, key=lambda fit: np.square(fit[1] - targets).sum())
        classes = (grades[:, None] == np.unique(grades)).T @ (y[:, None] == np.unique(y)).astype(np.float64) > 0
        if np.vdot(unseen @ classes, targets @ classes) <= 0:
            # No signal on unseen groups. The logistic model would learn to turn the scores upside down.
            self.weights_, unseen = 0 * self.weights_, 0 * unseen
        self.calibrator_ = LogisticRegression(C=10, max_iter=1000).fit(unseen, y)
        self.classes_ = self.calibrator_.classes_
        self.held_out_ = (y, self.calibrator_.predict_proba(unseen))
        return self

    def predict_proba(self, blocks: Mapping[str, Array]) -> Array:
        return self.calibrator_.predict_proba(self._kernel(self._scaled(blocks)) @ self.weights_)

    def _scaled(self, blocks: Mapping[str, Array]) -> dict[str, Array]:
        return {name: scaler.transform(blocks[name].astype(np.float64)) for name, scaler in self.scalers_.items()}

    def _kernel(self, rows: Mapping[str, Array]) -> Array:
        kernels = [rbf_kernel(rows[name], known, self.width / known.shape[1]) for name, known in self.rows_.items()]
        return np.mean(kernels, axis=0)


def _ridge(kernel: Array, targets: Array, groups: list[Array], penalty: float) -> tuple[Array, Array]:
    """The weights, and each group's outputs from the fit that leaves it out."""
    inverse = np.linalg.inv(kernel + penalty * np.eye(len(kernel)))
    weights, unseen = inverse @ targets, targets.copy()
    for rows in groups:
        unseen[rows] -= np.linalg.solve(inverse[np.ix_(rows, rows)], weights[rows])
    return weights, unseen
