"""Picking a winner inside the training fold, where two papers pick it on the test data."""

from functools import partial
from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from cervibench.arrays import Array
from cervibench.models.base import Classifier
from cervibench.models.build import class_scores, fit, held_out_scores
from cervibench.models.checkpoints import Checkpoints
from cervibench.models.splits import inner_tests


class BestOf(Classifier):
    """The pair of a candidate estimator and one of `blocks` equal blocks of columns with the best inner accuracy.

    The inner folds keep groups apart. Only the first `tried` of them are used, if that is set.
    """

    def __init__(
        self,
        candidates: list[Any],
        blocks: int = 1,
        folds: int = 3,
        tried: int | None = None,
        random_state: int | None = None,
    ) -> None:
        self.candidates = candidates
        self.blocks = blocks
        self.folds = folds
        self.tried = tried
        self.random_state = random_state

    def fit(
        self,
        X: Array,
        y: Array,
        groups: Array | None = None,
        pretrained: Any = None,
        checkpoints: Checkpoints | None = None,
    ) -> Self:
        groups = np.arange(len(y)) if groups is None else groups
        tests = inner_tests(y, groups, self.folds, self.random_state or 0)[: self.tried]

        def fitted(candidate: Any, X: Array, y: Array) -> Any:
            return fit(clone(candidate), X, y, pretrained=pretrained, checkpoints=checkpoints)

        self.classes_, codes = np.unique(y, return_inverse=True)

        def scored(candidate: Any, block: Array, test: Array) -> Array:
            return class_scores(fitted(candidate, block[~test], codes[~test]), block[test], len(self.classes_))

        pairs = list(product(self.candidates, range(self.blocks)))
        tried = [
            held_out_scores(codes, tests, partial(scored, candidate, self._block(X, block)), len(self.classes_))
            for candidate, block in pairs
        ]
        best = int(np.argmax([np.sum(scores.argmax(axis=1) == truth) for truth, scores in tried]))
        winner, self.block_ = pairs[best]
        self.winner_, self.held_out_ = fitted(winner, self._block(X, self.block_), y), tried[best]
        return self

    def held_out_scores(self) -> tuple[Array, Array]:
        """The training rows' classes and the winner's scores on the inner folds, which so need not be fitted twice."""
        return self.held_out_

    def predict_proba(self, X: Array) -> Array:
        return self.winner_.predict_proba(self._block(X, self.block_))

    def _block(self, X: Array, index: int) -> Array:
        return np.split(X, self.blocks, axis=1)[index]
