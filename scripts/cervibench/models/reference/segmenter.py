"""The reference method's segmenter."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Self

import cv2
import numpy as np
from sklearn.base import BaseEstimator

from cervibench.arrays import Array
from cervibench.images import resize
from cervibench.models.memo import Memo, Remembers
from cervibench.models.reference import boundary, coarse, probe
from cervibench.models.reference.scene import Scene, scenes
from cervibench.models.reference.training import Weights, restored, train
from cervibench.segment.regions import REGION

MOST_IMAGES, CHUNK = 800, 16  # to train one half on, and to run at a time


class Found(NamedTuple):
    """At the picture's size: the region, and the chances of region and (in cytology) of cell."""

    region: Array
    chances: Array


class ReferenceSegmenter(Remembers, BaseEstimator):
    """Two models, each trained on half of the groups; a prediction is the mean of both.

    So every training image also has a model that has not seen it, whose mask is as noisy as a new image's will be.
    For photographs a model is a linear probe of DINOv2's frozen patches, cut at half its highest value. For cells it is
    a small network on them, and a second one that refines the edge of the one nucleus that it finds.
    A row of X is a `Scene`.
    """

    def __init__(
        self, modality: str = "cytology", steps: int = 200, refine: bool = True, random_state: int | None = None
    ) -> None:
        self.modality = modality
        self.steps = steps
        self.refine = refine
        self.random_state = random_state

    def fit(self, X: Array, y: Array, groups: Array | None = None) -> Self:
        """`y` holds the expert masks."""
        self.groups_, rank = np.unique(np.arange(len(y)) if groups is None else groups, return_inverse=True)
        halves = [np.flatnonzero(rank % 2 == half) for half in (0, 1)]
        halves = [rows if len(rows) else np.arange(len(y)) for rows in halves]

        # Tasks share their folds, so the same training masks come again and again. A key holds every input of a fit.
        memo, seed = self.memo or Memo(), self.random_state or 0
        keys = [(memo.identity([*X[rows].flat, *y[rows]]), self.modality, self.steps, seed) for rows in halves]
        self.number_ = memo.number((*keys, self.refine))
        self.heads_, self.edges_ = [], []
        for rows, key in zip(halves, keys):
            kept = rows[:: -(-len(rows) // MOST_IMAGES)]
            images, masks = scenes(X[kept]), y[kept]
            if self.modality != "cytology":
                self.heads_.append(memo.recall(key, _fit_probe, images, masks))
                continue
            head = memo.recall(key, _fit_head, images, masks, self.steps, seed)
            self.heads_.append(head)
            if self.refine:
                self.edges_.append(memo.recall(key, _fit_edge, images, masks, head, self.steps, seed))
        return self

    def segment(self, X: Array) -> Iterator[Array]:
        return (found.region for found in self.find(scenes(X)))

    def unseen_by(self, groups: Array) -> Array:
        """For each group, a half that was not trained on it."""
        return 1 - np.searchsorted(self.groups_, groups) % 2

    def find(self, images: Sequence[Scene], halves: Sequence[int] = (0, 1)) -> Iterator[Found]:
        if not images:
            return
        restore = _restored_head if self.modality == "cytology" else _restored_probe
        heads = [restore(self.heads_[half]) for half in halves]
        edges = [restored(boundary.network, self.edges_[half]) for half in halves if self.edges_]
        for start in range(0, len(images), CHUNK):
            chunk = images[start : start + CHUNK]
            maps = _chances(heads, chunk)
            if not edges:
                yield from (Found(chances[..., 0] > chances[..., 0].max() / 2, chances) for chances in maps)
                continue
            nuclei = [np.ascontiguousarray(chances[..., 0]) for chances in maps]
            discs = list(map(boundary.rough_disc, nuclei))
            rays = np.stack(list(map(boundary.rays, (image.rgb for image in chunk), nuclei, discs, strict=True)))
            for inside, disc, chances in zip(np.mean([edge(rays) for edge in edges], axis=0), discs, maps):
                yield Found(boundary.fill(inside[..., 0], disc, chances.shape[:2]), chances)


Head = Callable[[Array], Array]  # from a batch of patch grids to their maps


def _restored_probe(weights: Weights) -> Head:
    return partial(probe.apply, weights)


def _restored_head(weights: Weights) -> Head:
    return restored(partial(coarse.network, weights["0.weight"].shape[1]), weights)


def _chances(heads: list[Head], images: Sequence[Scene]) -> list[Array]:
    patches = np.stack([image.patches for image in images])
    maps = np.mean([head(patches) for head in heads], axis=0)
    return [np.atleast_3d(resize(chances, *image.rgb.shape[1::-1])) for image, chances in zip(images, maps)]


def _fit_probe(images: Sequence[Scene], masks: Array) -> Weights:
    return probe.fit((image.patches for image in images), map(np.asarray, masks))


def _fit_head(images: Sequence[Scene], masks: Array, steps: int, seed: int) -> Weights:
    patches = np.stack([image.patches for image in images])
    targets = np.stack([coarse.target(np.asarray(mask), *patches.shape[1:3]) for mask in masks])
    return train(partial(coarse.network, patches.shape[3]), patches, targets, steps, 0.02, seed)


def _fit_edge(images: Sequence[Scene], masks: Array, head: Weights, steps: int, seed: int) -> Weights:
    """The rough discs are jittered, since the head has seen these images and places them better than new ones."""
    heads, rng = [_restored_head(head)], np.random.default_rng(seed)
    chunks = (images[start : start + CHUNK] for start in range(0, len(images), CHUNK))
    maps = (chances for chunk in chunks for chances in _chances(heads, chunk))

    inputs, targets = [], []
    for image, mask, chances in zip(images, masks, maps):
        nucleus = np.ascontiguousarray(chances[..., 0])
        truth = (np.asarray(mask) == REGION).astype(np.float32)
        x, y, radius = boundary.rough_disc(nucleus)
        for across, down, stretch in rng.normal(0, 0.1, (2, 3)):
            disc = boundary.Disc(x + across * radius, y + down * radius, radius * np.exp(stretch))
            moved = np.roll(nucleus, np.rint(rng.normal(0, 2, 2)).astype(int), (0, 1))
            inputs.append(boundary.rays(image.rgb, moved, disc))
            targets.append(boundary.along_rays(truth, disc, cv2.BORDER_CONSTANT)[..., None])
    return train(boundary.network, np.stack(inputs), np.stack(targets), steps, 0.02, seed)
