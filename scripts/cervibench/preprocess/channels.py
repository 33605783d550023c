"""Mask images and RGB channel superposition (the superposition study, steps 1 and 2)."""

from collections.abc import Iterable, Sequence

import numpy as np

from cervibench.arrays import Array


def mask_image(rgb: Array, boxes: Iterable[Sequence[int]]) -> Array:
    """The picture inside the boxes, each (x, y, width, height), and black elsewhere."""
    masked = np.zeros_like(rgb)
    for x, y, width, height in boxes:
        inside = np.s_[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
        masked[inside] = rgb[inside]
    return masked


def superpose(rgb: Array, masked: Array, channels: str = "MR+OB+OR") -> Array:
    """Stack three channels in the order named: M is the mask image and O the original, followed by R, G or B."""
    sources = {"O": rgb, "M": masked}
    return np.dstack([sources[source][..., "RGB".index(colour)] for source, colour in map(tuple, channels.split("+"))])
