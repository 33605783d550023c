"""The reference method's classifier."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from cervibench.arrays import Array
from cervibench.models.base import Classifier
from cervibench.models.memo import Memo, Remembers
from cervibench.models.reference.fusion import Fusion
from cervibench.models.reference.measures import Blocks, measure
from cervibench.models.reference.scene import clinical_values, scenes
from cervibench.models.reference.segmenter import ReferenceSegmenter

MOST_ROWS = 3000


class ReferenceClassifier(Remembers, Classifier):
    """Segment, measure, and fuse the `parts`: shape, texture and embedding. No annotation is used at test time.

    Each training image is measured on the mask of the half of the segmenter that has not seen it. A new image is
    measured on each half's mask, and the two probabilities are averaged. Where no training image has a mask, the
    region is the whole picture. Of more than 3,000 training images, a sample of about that size is used.
    """

    def __init__(
        self,
        modality: str = "cytology",
        parts: Sequence[str] = ("shape", "texture", "embedding"),
        steps: int = 200,
        segmenting: bool = True,
        random_state: int | None = None,
    ) -> None:
        self.modality = modality
        self.parts = parts
        self.steps = steps
        self.segmenting = segmenting
        self.random_state = random_state

    def fit(self, X: Array, y: Array, groups: Array, grades: Array, masks: Array) -> Self:
        """`grades` are labels at least as fine as `y`; `masks` holds each image's expert mask, or None."""
        memo = self.memo or Memo()
        masked = np.array([mask is not None for mask in masks])
        self.segmenter_ = None
        if self.segmenting and masked.any():
            segmenter = ReferenceSegmenter(self.modality, self.steps, random_state=self.random_state)
            segmenter.memo = self.memo
            self.segmenter_ = segmenter.fit(X[masked], masks[masked], groups[masked])

        stride = -(-len(y) // MOST_ROWS)
        kept = np.concatenate([np.flatnonzero(y == label)[::stride] for label in np.unique(y)])
        unseen = self.segmenter_.unseen_by(groups[kept]) if self.segmenter_ else np.zeros(len(kept), int)
        rows = [kept[unseen == half] for half in (0, 1)]
        measured = []
        for half in (0, 1):
            measured += measure(scenes(X[rows[half]]), self.segmenter_, half, self.modality, memo)

        order = np.concatenate(rows)
        known = (y[order], groups[order], grades[order], clinical_values(X[order]))
        self.fusion_ = Fusion().fit(self._stacked(measured), *known)
        self.classes_ = self.fusion_.classes_
        return self

    def predict_proba(self, X: Array) -> Array:
        scores = []
        for half in range(2 if self.segmenter_ else 1):
            measured = measure(scenes(X), self.segmenter_, half, self.modality, self.memo or Memo())
            scores.append(self.fusion_.predict_proba(self._stacked(measured), clinical_values(X)))
        return np.mean(scores, axis=0)

    def held_out_scores(self) -> tuple[Array, Array]:
        """The training rows' classes, and their scores with their own group left out, which need no inner folds."""
        return self.fusion_.held_out_

    def segment(self, X: Array) -> Iterator[Array]:
        return self.segmenter_.segment(X) if self.segmenter_ else iter(())

    def _stacked(self, measured: list[Blocks]) -> Blocks:
        return {part: np.stack([blocks[part] for blocks in measured]) for part in self.parts}
