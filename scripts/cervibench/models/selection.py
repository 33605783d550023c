"""Picking a winner inside the training fold, where two papers pick it on the test data."""

from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from cervibench.arrays import Array
from cervibench.models.base import Classifier
from cervibench.models.build import fit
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

        def hits(pair: tuple[Any, int]) -> int:
            candidate, block = pair[0], self._block(X, pair[1])
            calls = (fitted(candidate, block[~test], y[~test]).predict(block[test]) for test in tests)
            return sum(int((called == y[test]).sum()) for called, test in zip(calls, tests))

        winner, self.block_ = max(product(self.candidates, range(self.blocks)), key=hits)
        self.winner_ = fitted(winner, self._block(X, self.block_), y)
        self.classes_ = self.winner_.classes_
        return self

    def predict_proba(self, X: Array) -> Array:
        return self.winner_.predict_proba(self._block(X, self.block_))

    def _block(self, X: Array, index: int) -> Array:
        return np.split(X, self.blocks, axis=1)[index]
