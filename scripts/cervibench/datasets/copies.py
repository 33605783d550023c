"""Finding copies of a picture, resized and re-saved ones too, and merging the groups that share one."""

from collections.abc import Callable, Hashable, Iterable, Sequence

import cv2
import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from cervibench.arrays import Array
from cervibench.images import resize, to_gray

SIMILAR_LAYOUT, SIMILAR_DETAIL = 0.9, 0.9
NEIGHBOURS, BLOCK = 8, 512


def find_copies(pixels: Sequence[str], signatures: Array, picture: Callable[[int], Array]) -> list[tuple[int, int]]:
    """Pairs of positions: those with the same `pixels` digest, and those alike in both layout and fine detail."""
    links = same_value(pixels)
    pairs, distinct = [(i, j) for i, j in links if i != j], [i for i, j in links if i == j]
    vectors = signatures[distinct]
    for start in range(0, len(distinct), BLOCK):
        likeness = vectors[start : start + BLOCK] @ vectors[: start + BLOCK].T
        likeness[:, start:] = np.tril(likeness[:, start:], -1)
        for row in np.flatnonzero(likeness.max(axis=1) > SIMILAR_LAYOUT):
            later, alike = distinct[start + row], np.flatnonzero(likeness[row] > SIMILAR_LAYOUT)
            own = picture(later)
            for column in alike[np.argsort(-likeness[row, alike], kind="stable")[:NEIGHBOURS]]:
                if _detail_likeness(own, picture(distinct[column])) > SIMILAR_DETAIL:
                    pairs.append((distinct[column], later))
    return pairs


def _detail_likeness(first: Array, second: Array) -> float:
    """The correlation of the pictures less their blur, at half the smaller one's size and 128 pixels at most."""
    height, width = (int(np.clip(min(sides) // 2, 8, 128)) for sides in zip(first.shape[:2], second.shape[:2]))
    smalls = (resize(to_gray(rgb).astype(np.float32), width, height) for rgb in (first, second))
    one, other = (small - cv2.GaussianBlur(small, (0, 0), 1.5) for small in smalls)
    return float(np.vdot(one, other) / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9))


def merge(groups: Sequence[str], links: Iterable[tuple[int, int]]) -> list[str]:
    """Each position's group once the groups of linked positions are joined. A joined group takes its first name."""
    joined = DisjointSet(groups)
    for i, j in links:
        joined.merge(groups[i], groups[j])
    first_names = {joined[first]: first for first in map(min, joined.subsets())}
    return [first_names[joined[group]] for group in groups]


def same_value(values: Sequence[Hashable]) -> list[tuple[int, int]]:
    """A link to each position from the first that holds the same value."""
    first: dict[Hashable, int] = {}
    return [(first.setdefault(value, i), i) for i, value in enumerate(values)]
