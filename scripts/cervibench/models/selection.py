"""Picking a winner inside the training fold, where two papers pick it on the test data."""

from itertools import islice, product
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from cervibench.arrays import Array
from cervibench.evaluate.splits import group_folds
from cervibench.models.base import Classifier
from cervibench.models.build import fit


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

    def fit(self, X: Array, y: Array, groups: Array | None = None, checkpoints: Path | None = None) -> Self:
        fold = group_folds(y, np.arange(len(y)) if groups is None else groups, self.folds, self.random_state or 0)
        usable = (fold == k for k in np.unique(fold) if len(set(y[fold != k])) > 1)
        tests = list(islice(usable, self.tried))

        def hits(pair: tuple[Any, int]) -> int:
            block = self._block(X, pair[1])
            models = (fit(clone(pair[0]), block[~test], y[~test], checkpoints=checkpoints) for test in tests)
            return sum(int((model.predict(block[test]) == y[test]).sum()) for model, test in zip(models, tests))

        winner, self.block_ = max(product(self.candidates, range(self.blocks)), key=hits)
        self.winner_ = fit(clone(winner), self._block(X, self.block_), y, checkpoints=checkpoints)
        self.classes_ = self.winner_.classes_
        return self

    def predict_proba(self, X: Array) -> Array:
        return self.winner_.predict_proba(self._block(X, self.block_))

    def _block(self, X: Array, index: int) -> Array:
        return np.split(X, self.blocks, axis=1)[index]
