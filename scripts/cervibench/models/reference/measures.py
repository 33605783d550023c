"""The blocks of features that the reference classifier fuses."""

from collections.abc import Sequence

import numpy as np

from cervibench.arrays import Array
from cervibench.features.regional import cell_shape, chromatin, lesion_extent, whiteness
from cervibench.images import resize
from cervibench.models.memo import Memo
from cervibench.models.reference.scene import Scene
from cervibench.models.reference.segmenter import Found, ReferenceSegmenter

Blocks = dict[str, Array]


def measure(
    images: Sequence[Scene], segmenter: ReferenceSegmenter | None, half: int, modality: str, memo: Memo
) -> list[Blocks]:
    """Each image's blocks, from the masks of one half of the segmenter. Without one, the region is all of it.

    Tasks and ablations share their segmenters, so most are asked for several times.
    """
    known = memo.per_image()
    keys = [(segmenter.number_ if segmenter else None, half, memo.identity(image)) for image in images]
    new = {key: image for key, image in zip(keys, images) if key not in known}

    masks = segmenter.find(list(new.values()), [half]) if segmenter else map(_everything, new.values())
    for (key, image), found in zip(new.items(), masks):
        known[key] = _blocks(image, found, modality)
    return [known[key] for key in keys]


def _everything(image: Scene) -> Found:
    return Found(np.ones(image.rgb.shape[:2], bool), np.ones((*image.rgb.shape[:2], 2), np.float32))


def _blocks(image: Scene, found: Found, modality: str) -> Blocks:
    if modality == "cytology":
        cell = found.chances[..., 1] > 0.5
        shape, texture = cell_shape(found.region, cell), chromatin(image.rgb, found.region, cell)
    else:
        shape, texture = lesion_extent(found.chances[..., 0]), whiteness(image.rgb, found.region)
    patches = image.patches
    rows, columns, channels = patches.shape
    weights = resize(found.region * np.uint8(255), columns, rows).ravel().astype(np.float32)
    inside = np.flatnonzero(weights) if weights.any() else np.arange(rows * columns)
    pooled = np.average(patches.reshape(-1, channels)[inside], axis=0, weights=weights[inside] + 1e-3)
    return {
        "shape": shape,
        "texture": texture,
        "embedding": np.concatenate([image.embedding, pooled], dtype=np.float32),
    }
