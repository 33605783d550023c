"""Fusing blocks of features into calibrated probabilities."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from cervibench.arrays import Array
from cervibench.models.build import gap_filler, held_out_scores
from cervibench.models.memo import Memo
from cervibench.models.reference.kernel import BlockKernel
from cervibench.models.reference.ridge import exact_fits, landmark_fits
from cervibench.models.splits import group_folds, inner_tests

PENALTY = 0.1  # the logistic model's
FOLDS = 5


class Block(NamedTuple):
    values: Array  # [row, layer, number]
    key: Hashable  # stands for the values, in a memo


class Fusion(BaseEstimator):
    """Kernel ridge regression on the mean of the blocks' Gaussian kernels, then a logistic model on its outputs.

    The logistic model is fitted on outputs for groups that were left out, so that it calibrates against unseen
    patients. The same outputs choose the ridge penalty and set the operating points. Any clinical values join them in
    the logistic model. Every row is trained on; of more than `landmarks`, so many span the kernel.
    """

    def __init__(
        self, width: float = 0.25, penalties: tuple[float, ...] = (0.03, 0.3, 3), landmarks: int = 3000
    ) -> None:
        self.width = width
        self.penalties = penalties
        self.landmarks = landmarks

    def fit(
        self,
        blocks: Mapping[str, Block],
        y: Array,
        groups: Array,
        grades: Array,
        clinical: Array | None = None,
        memo: Memo | None = None,
    ) -> Self:
        """The regression's targets are `grades`: labels at least as fine as the classes `y`."""
        memo, exact = memo or Memo(), len(y) <= self.landmarks
        chosen = np.sort(np.random.default_rng(0).permutation(len(y))[: self.landmarks])
        self.rows_ = {name: block.values if exact else block.values[chosen] for name, block in blocks.items()}
        self.numbers_ = {name: memo.number((block.key, self.width, self.landmarks)) for name, block in blocks.items()}
        self.kernels_ = {
            name: memo.recall(self.numbers_[name], _fitted_kernel, rows, self.width)
            for name, rows in self.rows_.items()
        }

        targets = (grades[:, None] == np.unique(grades)).astype(np.float64)
        targets -= targets.mean(axis=0)
        kernel = self._kernel(blocks, memo)
        if exact:
            fits = exact_fits(kernel, targets, groups, self.penalties)
        else:
            fits = landmark_fits(kernel, chosen, targets, group_folds(y, groups, FOLDS, 0), self.penalties)
        self.weights_, unseen = min(fits, key=lambda fit: np.square(fit.unseen - targets).sum())

        classes = (grades[:, None] == np.unique(grades)).T @ (y[:, None] == np.unique(y)).astype(np.float64) > 0
        if np.vdot(unseen @ classes, targets @ classes) <= 0:
            # No signal on unseen groups. The logistic model would learn to turn the scores upside down.
            self.weights_, unseen = 0 * self.weights_, 0 * unseen

        if clinical is not None:
            self.clinical_scaler_ = make_pipeline(gap_filler(), StandardScaler()).fit(clinical)
        inputs = self._beside(unseen, clinical)
        self.calibrator_ = LogisticRegression(alpha=PENALTY, max_iter=1000).fit(inputs, y)
        self.classes_ = self.calibrator_.classes_
        self.held_out_ = (y, self.calibrator_.predict_proba(inputs))

        def scored(test: Array) -> Array:
            return clone(self.calibrator_).fit(inputs[~test], y[~test]).predict_proba(inputs[test])

        if clinical is not None and len(self.classes_) == 2:  # they are not held out already, as the outputs are
            self.held_out_ = held_out_scores(y, inner_tests(y, groups, FOLDS, 0), scored, classes=2)
        return self

    def predict_proba(
        self, blocks: Mapping[str, Block], clinical: Array | None = None, memo: Memo | None = None
    ) -> Array:
        """A `memo` must be the one that it was fitted with."""
        outputs = self._kernel(blocks, memo or Memo()) @ self.weights_
        return self.calibrator_.predict_proba(self._beside(outputs, clinical))

    def _beside(self, outputs: Array, clinical: Array | None) -> Array:
        """Scaled so that, without any signal in the image, this is the clinical control."""
        if clinical is None:
            return outputs
        return np.column_stack([outputs, self.clinical_scaler_.transform(clinical) * np.sqrt(PENALTY)])

    def _kernel(self, blocks: Mapping[str, Block], memo: Memo) -> Array:
        """Tasks and ablations share their folds, so most blocks' kernels are asked for several times."""
        kernels = (
            memo.recall_if_room((self.numbers_[name], key), self.kernels_[name].between, values, self.rows_[name])
            for name, (values, key) in blocks.items()
        )
        return np.asarray(sum(kernels)) / len(blocks)


def _fitted_kernel(landmarks: Array, width: float) -> BlockKernel:
    return BlockKernel(width).fit(landmarks)
