"""Associated histogram equalisation (the ridgelet study, step 1)."""

from collections.abc import Sequence

import cv2
import numpy as np

from cervibench.arrays import Array, checked_gray
from cervibench.jit import kernel, reads

# Where the pixel sits in its window, as (down, right) from the centre.
ANCHORS = {
    "top left": (-1, -1),
    "top centre": (-1, 0),
    "top right": (-1, 1),
    "centre left": (0, -1),
    "centre right": (0, 1),
    "lower left": (1, -1),
    "lower centre": (1, 0),
    "lower right": (1, 1),
}
CHUNK = 4096


def ahe(gray: Array, window: int = 3, anchors: Sequence[str] = tuple(ANCHORS)) -> Array:
    """The maximum, over the anchors, of round(255 (cdf(pixel) − cdf_min) / (window² − cdf_min)).

    Each anchor puts the pixel at one outer position of the window (Srinivasan et al., 2023, equations 1 to 9).
    A flat window keeps its pixel, edges reflect (the edge pixel is not repeated), and halves round up.
    """
    gray = checked_gray(gray)
    if window not in range(3, 16, 2):
        raise ValueError(f"window must be odd and from 3 to 15, got {window}")
    reach, pad = window // 2, window - 1
    padded = cv2.copyMakeBorder(gray, pad, pad, pad, pad, cv2.BORDER_REFLECT_101)
    stride = padded.shape[1]
    steps = np.arange(-reach, reach + 1)
    members = (steps[:, None] * stride + steps).ravel()
    places = np.array([reach * (ANCHORS[name][0] * stride + ANCHORS[name][1]) for name in anchors])
    return _equalize(padded.ravel(), members, places).reshape(padded.shape)[pad:-pad, pad:-pad].copy()


@kernel((reads("uint8", 1), reads("int64", 1), reads("int64", 1)))
def _equalize(flat: Array, members: Array, places: Array) -> Array:
    """Visit every window once, in runs that fit the cache, and update the pixels at its anchors."""
    out = np.zeros(flat.size, np.uint8)
    lowest, ties, rank = np.empty(CHUNK, np.uint8), np.empty(CHUNK, np.uint8), np.empty(CHUNK, np.uint8)
    gain = np.empty(CHUNK, np.float32)
    area, margin = np.uint8(members.size), members[-1]
    for start in range(margin, flat.size - margin, CHUNK):
        n = min(CHUNK, flat.size - margin - start)
        lowest[:] = 255
        ties[:] = 0
        for member in members:
            other = flat[start + member :]
            for i in range(n):
                lowest[i] = min(lowest[i], other[i])
        for member in members:
            other = flat[start + member :]
            for i in range(n):
                ties[i] += other[i] == lowest[i]
        for i in range(n):
            gain[i] = np.float32(255) / max(np.float32(area) - np.float32(ties[i]), np.float32(1))
        for place in places:
            own, best = flat[start + place :], out[start + place :]
            rank[:] = 0
            for member in members:
                other = flat[start + member :]
                for i in range(n):
                    rank[i] += other[i] <= own[i]
            for i in range(n):
                # 0.501: exact halves round up despite float32, and no other fraction comes that near.
                level = np.uint8(np.int32(np.float32(np.uint8(rank[i] - ties[i])) * gain[i] + np.float32(0.501)))
                rank[i] = level
            for i in range(n):
                kept, level = own[i], rank[i]
                best[i] = max(best[i], kept if ties[i] == area else level)
    return out
