"""The reference method's classifier."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from cervibench.arrays import Array
from cervibench.models.base import Classifier
from cervibench.models.memo import Memo, Remembers
from cervibench.models.reference.fusion import Block, Fusion
from cervibench.models.reference.measures import Blocks, measure
from cervibench.models.reference.parts import VIEWS
from cervibench.models.reference.scene import Scene, clinical_values, scenes
from cervibench.models.reference.segmenter import ReferenceSegmenter


class ReferenceClassifier(Remembers, Classifier):
    """Fuse the `parts`. No annotation is used at test time.

    The VIEWS are a pretrained network's layers, and need no masks at all. The parts shape, texture and embedding are
    measured on what a segmenter finds: for a training image, the half of it that has not seen the image; for a new
    image each half, and the two probabilities are averaged. Without masks the region is the whole picture.
    """

    def __init__(
        self,
        modality: str = "cytology",
        parts: Sequence[str] = VIEWS,
        steps: int = 200,
        random_state: int | None = None,
    ) -> None:
        self.modality = modality
        self.parts = parts
        self.steps = steps
        self.random_state = random_state

    def fit(self, X: Array, y: Array, groups: Array, grades: Array, masks: Array, for_saving: bool = False) -> Self:
        """`grades` are labels at least as fine as `y`; `masks` holds each image's expert mask, or None.

        A model `for_saving` learns to segment in any case, so that it can draw its outlines.
        """
        memo = self.memo or Memo()
        masked = np.array([mask is not None for mask in masks])
        self.segmenter_ = None
        if masked.any() and (self._measured_parts or for_saving):
            segmenter = ReferenceSegmenter(self.modality, self.steps, random_state=self.random_state)
            segmenter.memo = self.memo
            self.segmenter_ = segmenter.fit(X[masked], masks[masked], groups[masked])

        halves = self.segmenter_.unseen_by(groups) if self.segmenter_ else np.zeros(len(y), int)
        blocks = self._views(scenes(X), memo) | self._measures(scenes(X), halves, memo)
        self.fusion_ = Fusion().fit(blocks, y, groups, grades, clinical_values(X), memo)
        self.classes_ = self.fusion_.classes_
        return self

    def predict_proba(self, X: Array) -> Array:
        memo, images = self.memo or Memo(), scenes(X)
        views, scores = self._views(images, memo), []
        for half in range(2 if self.segmenter_ and self._measured_parts else 1):
            blocks = views | self._measures(images, np.full(len(X), half), memo)
            scores.append(self.fusion_.predict_proba(blocks, clinical_values(X), memo))
        return np.mean(scores, axis=0)

    def held_out_scores(self) -> tuple[Array, Array]:
        """The training rows' classes, and their scores with their own group left out, which need no inner folds."""
        return self.fusion_.held_out_

    def segment(self, X: Array) -> Iterator[Array]:
        return self.segmenter_.segment(X) if self.segmenter_ else iter(())

    @property
    def _measured_parts(self) -> list[str]:
        return [part for part in self.parts if part not in VIEWS]

    def _views(self, images: Sequence[Scene], memo: Memo) -> dict[str, Block]:
        wanted = [part for part in self.parts if part in VIEWS]
        if not wanted:
            return {}
        known, keys = memo.per_image(), memo.identity(image.layers for image in images)
        known |= {key: np.asarray(image.layers) for key, image in zip(keys, images) if key not in known}
        rows = memo.number(keys)
        return {view: Block(np.stack([known[key][VIEWS.index(view)] for key in keys]), (view, rows)) for view in wanted}

    def _measures(self, images: Sequence[Scene], halves: Array, memo: Memo) -> dict[str, Block]:
        """Each image's by the given half of the segmenter."""
        if not self._measured_parts:
            return {}
        found: dict[int, Blocks] = {}
        for half in (0, 1):
            rows = np.flatnonzero(halves == half).tolist()
            found |= dict(zip(rows, measure([images[row] for row in rows], self.segmenter_, half, self.modality, memo)))

        segmenter = self.segmenter_.number_ if self.segmenter_ else None
        source = memo.number((segmenter, halves.tobytes(), memo.identity(image.picture for image in images)))
        return {
            part: Block(np.stack([found[row][part][None] for row in range(len(images))]), (part, source))
            for part in self._measured_parts
        }
