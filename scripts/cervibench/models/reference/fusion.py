"""Fusing blocks of features into calibrated probabilities."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from cervibench.arrays import Array
from cervibench.models.build import gap_filler
from cervibench.models.splits import inner_tests

PENALTY = 0.1  # the logistic model's
FOLDS = 5


class Fusion(BaseEstimator):
    """Kernel ridge regression on the mean of the blocks' Gaussian kernels, then a logistic model on its outputs.

    The logistic model is fitted on leave-one-group-out outputs, which have a closed form, so that it calibrates
    against unseen patients. The same outputs choose the ridge penalty and set the operating points. Any clinical
    values join them in the logistic model.
    """

    def __init__(self, width: float = 0.25, penalties: tuple[float, ...] = (0.03, 0.3, 3)) -> None:
        self.width = width
        self.penalties = penalties

    def fit(
        self, blocks: Mapping[str, Array], y: Array, groups: Array, grades: Array, clinical: Array | None = None
    ) -> Self:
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

        if clinical is not None:
            self.clinical_scaler_ = make_pipeline(gap_filler(), StandardScaler()).fit(clinical)
        inputs = self._beside(unseen, clinical)
        self.calibrator_ = LogisticRegression(alpha=PENALTY, max_iter=1000).fit(inputs, y)
        self.classes_ = self.calibrator_.classes_
        scores = self.calibrator_.predict_proba(inputs)
        # The clinical values are not held out already, as the regression's outputs are.
        for test in inner_tests(y, groups, FOLDS, 0) if clinical is not None and len(self.classes_) == 2 else ():
            scores[test] = clone(self.calibrator_).fit(inputs[~test], y[~test]).predict_proba(inputs[test])
        self.held_out_ = (y, scores)
        return self

    def predict_proba(self, blocks: Mapping[str, Array], clinical: Array | None = None) -> Array:
        outputs = self._kernel(self._scaled(blocks)) @ self.weights_
        return self.calibrator_.predict_proba(self._beside(outputs, clinical))

    def _beside(self, outputs: Array, clinical: Array | None) -> Array:
        """Scaled so that, without any signal in the image, this is the clinical control."""
        if clinical is None:
            return outputs
        return np.column_stack([outputs, self.clinical_scaler_.transform(clinical) * np.sqrt(PENALTY)])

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
