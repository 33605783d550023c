"""The reference method's segmenter."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple, Self

import cv2
import numpy as np
from sklearn.base import BaseEstimator

from cervibench.arrays import Array
from cervibench.images import resize
from cervibench.models.reference import boundary, coarse, probe
from cervibench.models.reference.scene import Key, keys, scene
from cervibench.models.reference.training import Weights, restored, train
from cervibench.plan.code import digest
from cervibench.segment.regions import REGION
from cervibench.store import read_picture

MOST_IMAGES, CHUNK = 800, 16  # to train one half on, and to run at a time


class Found(NamedTuple):
    """At the picture's size: the region, and the chances of region and (in cytology) of cell."""

    region: Array
    chances: Array


class ReferenceSegmenter(BaseEstimator):
    """Two models, each trained on half of the groups; a prediction is the mean of both.

    So every training image also has a model that has not seen it, whose mask is as noisy as a new image's will be.
    For photographs a model is a linear probe of DINOv2's frozen patches, cut at half its highest value. For cells it is
    a small network on them, and a second one that refines the edge of the one nucleus that it finds.
    X holds the paths of each working picture and of its DINOv2 features.
    """

    def __init__(
        self, modality: str = "cytology", steps: int = 200, refine: bool = True, random_state: int | None = None
    ) -> None:
        self.modality = modality
        self.steps = steps
        self.refine = refine
        self.random_state = random_state

    def fit(self, X: Array, y: Array, groups: Array | None = None) -> Self:
        """`y` holds the paths of the expert masks."""
        self.groups_, rank = np.unique(np.arange(len(y)) if groups is None else groups, return_inverse=True)
        pairs = list(zip(keys(X), keys(y[:, None])))
        halves = [tuple(pair for pair, own in zip(pairs, rank % 2 == half) if own) or tuple(pairs) for half in (0, 1)]
        self.name_ = digest(halves, self.get_params())
        seed = self.random_state or 0
        cells = self.modality == "cytology"
        self.heads_ = [_fit_head(half, self.steps, seed) if cells else _fit_probe(half) for half in halves]
        self.edges_ = [_fit_edge(half, self.steps, seed) for half in halves] if cells and self.refine else []
        return self

    def segment(self, X: Array) -> Iterator[Array]:
        return (found.region for found in self.find(keys(X)))

    def unseen_by(self, groups: Array) -> Array:
        """For each group, a half that was not trained on it."""
        return 1 - np.searchsorted(self.groups_, groups) % 2

    def find(self, images: Sequence[Key], halves: Sequence[int] = (0, 1)) -> Iterator[Found]:
        heads = [_head(self.heads_[half]) for half in halves]
        edges = [restored(boundary.network, self.edges_[half]) for half in halves if self.edges_]
        for start in range(0, len(images), CHUNK):
            chunk = images[start : start + CHUNK]
            maps = _chances(heads, chunk)
            if not edges:
                yield from (Found(chances[..., 0] > chances[..., 0].max() / 2, chances) for chances in maps)
                continue
            nuclei = [np.ascontiguousarray(chances[..., 0]) for chances in maps]
            discs = list(map(boundary.rough_disc, nuclei))
            rays = np.stack(list(map(boundary.rays, (scene(key).rgb for key in chunk), nuclei, discs)))
            for inside, disc, chances in zip(np.mean([edge(rays) for edge in edges], axis=0), discs, maps):
                yield Found(boundary.fill(inside[..., 0], disc, chances.shape[:2]), chances)


Pairs = tuple[tuple[Key, Key], ...]


def _head(weights: Weights) -> Any:
    if "slopes" in weights:
        return partial(probe.apply, weights)
    return restored(partial(coarse.network, weights["0.weight"].shape[1]), weights)


def _chances(heads: list[Any], images: Sequence[Key]) -> list[Array]:
    patches = np.stack([scene(key).patches for key in images])
    maps = np.mean([head(patches) for head in heads], axis=0)
    return [np.atleast_3d(resize(chances, *scene(key).rgb.shape[1::-1])) for key, chances in zip(images, maps)]


def _sample(pairs: Pairs) -> tuple[list[Key], list[Array]]:
    kept = pairs[:: -(-len(pairs) // MOST_IMAGES)]
    return [image for image, _ in kept], [read_picture(mask[0]) for _, mask in kept]


# Tasks share their folds, so the same training masks come again and again. The keys hold every input of a fit.
@lru_cache(maxsize=256)
def _fit_probe(pairs: Pairs) -> Weights:
    images, masks = _sample(pairs)
    return probe.fit([scene(key).patches for key in images], masks)


@lru_cache(maxsize=256)
def _fit_head(pairs: Pairs, steps: int, seed: int) -> Weights:
    images, masks = _sample(pairs)
    patches = np.stack([scene(key).patches for key in images])
    targets = np.stack([coarse.target(mask, *patches.shape[1:3]) for mask in masks])
    return train(partial(coarse.network, patches.shape[3]), patches, targets, steps, 0.02, seed)


@lru_cache(maxsize=256)
def _fit_edge(pairs: Pairs, steps: int, seed: int) -> Weights:
    """The rough discs are jittered, since the head has seen these images and places them better than new ones."""
    images, masks = _sample(pairs)
    head, rng = _head(_fit_head(pairs, steps, seed)), np.random.default_rng(seed)
    inputs, targets = [], []
    for start in range(0, len(images), CHUNK):
        for key, mask, chances in zip(images[start:], masks[start:], _chances([head], images[start : start + CHUNK])):
            nucleus, truth = np.ascontiguousarray(chances[..., 0]), (mask == REGION).astype(np.float32)
            x, y, radius = boundary.rough_disc(nucleus)
            for across, down, stretch in rng.normal(0, 0.1, (2, 3)):
                disc = boundary.Disc(x + across * radius, y + down * radius, radius * np.exp(stretch))
                moved = np.roll(nucleus, np.rint(rng.normal(0, 2, 2)).astype(int), (0, 1))
                inputs.append(boundary.rays(scene(key).rgb, moved, disc))
                targets.append(boundary.along_rays(truth, disc, cv2.BORDER_CONSTANT)[..., None])
    return train(boundary.network, np.stack(inputs), np.stack(targets), steps, 0.02, seed)
