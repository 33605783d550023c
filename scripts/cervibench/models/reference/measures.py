"""The blocks of features that the reference classifier fuses."""

from collections.abc import Sequence

import numpy as np

from cervibench.arrays import Array
from cervibench.features.regional import cell_shape, chromatin, lesion_extent, whiteness
from cervibench.images import resize
from cervibench.models.reference.scene import Key, Scene, scene
from cervibench.models.reference.segmenter import Found, ReferenceSegmenter

Blocks = dict[str, Array]
REMEMBERED = 120_000  # images; tasks and ablations share their segmenters, so most are asked for several times
_known: dict[tuple[str, int, Key], Blocks] = {}


def measure(segmenter: ReferenceSegmenter | None, half: int, modality: str, images: Sequence[Key]) -> list[Blocks]:
    """Each image's blocks, from the masks of one half of the segmenter. Without one, the region is all of it."""
    name = segmenter.name_ if segmenter else modality
    if len(_known) > REMEMBERED:
        _known.clear()
    new = [key for key in images if (name, half, key) not in _known]
    masks = segmenter.find(new, [half]) if segmenter else (_everything(scene(key)) for key in new)
    for key, found in zip(new, masks):
        _known[name, half, key] = _blocks(scene(key), found, modality)
    return [_known[name, half, key] for key in images]


def _everything(image: Scene) -> Found:
    return Found(np.ones(image.rgb.shape[:2], bool), np.ones((*image.rgb.shape[:2], 2), np.float32))


def _blocks(image: Scene, found: Found, modality: str) -> Blocks:
    if modality == "cytology":
        cell = found.chances[..., 1] > 0.5
        shape, texture = cell_shape(found.region, cell), chromatin(image.rgb, found.region, cell)
    else:
        shape, texture = lesion_extent(found.chances[..., 0]), whiteness(image.rgb, found.region)
    rows, columns, channels = image.patches.shape
    weights = resize(found.region * np.uint8(255), columns, rows).ravel().astype(np.float32)
    inside = np.flatnonzero(weights) if weights.any() else np.arange(rows * columns)
    pooled = np.average(image.patches.reshape(-1, channels)[inside], axis=0, weights=weights[inside] + 1e-3)
    return {
        "shape": shape,
        "texture": texture,
        "embedding": np.concatenate([image.embedding, pooled], dtype=np.float32),
    }
