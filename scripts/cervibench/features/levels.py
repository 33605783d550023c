"""Grey levels and directions, as the co-occurrence and run-length matrices share them."""

from collections.abc import Iterable

import numpy as np

from cervibench.arrays import Array, checked_gray

# MATLAB's angles, as (down, right): 45° pairs a pixel with its upper-right neighbour.
OFFSETS = {0: (0, 1), 45: (-1, 1), 90: (-1, 0), 135: (-1, -1)}
Angles = Iterable[int] | int


def quantized(gray: Array, levels: int, mask: Array | None) -> Array:
    """floor(gray × levels / 256), with a one-pixel frame. The frame and all outside the mask get the value `levels`."""
    gray = checked_gray(gray)
    if not 1 <= levels <= 256:
        raise ValueError(f"levels must be from 1 to 256, got {levels}")
    framed = np.full((gray.shape[0] + 2, gray.shape[1] + 2), levels << 8 if levels < 256 else 256, np.uint16)
    inner = framed[1:-1, 1:-1]
    inner[:] = gray
    if levels < 256:
        inner *= np.uint16(levels)
        framed >>= 8
    if mask is not None:
        if np.shape(mask) != gray.shape:
            raise ValueError(f"the mask has shape {np.shape(mask)} and the picture {gray.shape}")
        if not np.any(mask):
            raise ValueError("the mask is empty")
        inner[np.logical_not(mask)] = levels
    return framed


def flat_steps(angles: Angles, stride: int) -> list[int]:
    """The distance to each angle's neighbour in a flattened picture whose rows are `stride` long."""
    angles = list(angles) if isinstance(angles, Iterable) else [angles]
    if not angles or not set(angles) <= set(OFFSETS):
        raise ValueError(f"angles must be among {list(OFFSETS)} degrees, got {angles}")
    return [OFFSETS[angle][0] * stride + OFFSETS[angle][1] for angle in angles]
