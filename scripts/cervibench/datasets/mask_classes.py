"""The classes that a mask is drawn in, whatever soft edges or JPEG have put between them."""

from typing import NamedTuple

import cv2
import numpy as np

from cervibench.arrays import Array

SOFT_SPAN = 32  # two values must be this far apart for others to count as noise about them
NEAR = 0.15  # of that span: how far a pixel may be from its class's colour
FLAT = 6  # the range of values in a patch that is not on a slope
MOST_EDGE = 0.4  # of the pixels may be near no class
MOST_CLASSES = 12


class Classes(NamedTuple):
    colours: Array  # [class, channel]
    of_pixels: Array  # each pixel's class
    noise: float  # how far a colour may be from the one that was drawn


def find_classes(pixels: Array) -> Classes | None:
    """From values [row, column, channel]. None for a picture that is not drawn in flat colours."""
    colours, code = _distinct(pixels)
    if len(colours) <= 2:
        return Classes(colours, code, 0)

    solid = np.unique(code[_range(code, 3) == 0])
    loose = np.setdiff1d(np.arange(len(colours)), solid)
    if len(loose) >= max(3, len(solid)) and np.ptp(colours, axis=0).max() >= SOFT_SPAN:
        return _through_noise(pixels, colours, code)
    if len(solid) == 2 and (_off_the_line(colours[loose], *colours[solid]) < 1).all():
        return Classes(colours[solid], _nearest(colours, colours[solid])[code], 0)
    return Classes(colours, code, 0)


def _through_noise(pixels: Array, colours: Array, code: Array) -> Classes | None:
    """The commonest colour is a class, and so is that of each flat patch which is near no class yet."""
    first = colours[np.bincount(code.ravel()).argmax()]
    distance = np.linalg.norm(colours - first, axis=1)
    flat = code[_range(pixels, 5) <= FLAT]
    far = distance > distance.max() / 2
    if far[flat].any():
        second = colours[np.bincount(flat[far[flat]]).argmax()]
    else:  # a small region has no flat patch
        edge = code[far[code]]
        second = colours[edge[np.argsort(distance[edge])[len(edge) * 3 // 4]]]

    found, span = [first, second], float(np.linalg.norm(second - first))
    astray = (_off_the_line(colours, first, second) > 2 * NEAR * span)[code]
    suspects = np.concatenate([flat, code[astray & (_range(astray, 5) == 0)]])
    while len(found) <= MOST_CLASSES:
        unexplained = _distances(colours, np.array(found)).min(axis=1) > NEAR * span
        if not unexplained[suspects].any():
            is_drawn = unexplained[code].mean() <= MOST_EDGE
            return Classes(np.array(found), _nearest(colours, np.array(found))[code], NEAR * span) if is_drawn else None
        found.append(colours[np.bincount(suspects[unexplained[suspects]]).argmax()])
    return None


def _distinct(pixels: Array) -> tuple[Array, Array]:
    """The colours that occur, and each pixel's position among them. Several channels hold a byte each."""
    channels = pixels.shape[2]
    packed = pixels[..., 0] if channels == 1 else pixels @ 256 ** np.arange(channels)
    starts = packed.ravel()[np.flatnonzero(np.diff(packed.ravel(), prepend=packed.flat[0] - 1))]  # of runs
    values = np.unique(starts)
    colours = values[:, None] if channels == 1 else values[:, None] >> 8 * np.arange(channels) & 255
    return colours.astype(np.float64), np.searchsorted(values, packed)


def _range(values: Array, side: int) -> Array:
    """The greatest difference within each pixel's square, over all channels."""
    spread = cv2.morphologyEx(values.astype(np.float32), cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8))
    return np.atleast_3d(spread).max(axis=2)


def _off_the_line(colours: Array, start: Array, end: Array) -> Array:
    """Each colour's distance from the nearest blend of two."""
    along = np.clip((colours - start) @ (end - start) / np.square(end - start).sum(), 0, 1)
    return np.linalg.norm(colours - start - along[:, None] * (end - start), axis=1)


def _distances(colours: Array, classes: Array) -> Array:
    return np.linalg.norm(colours[:, None] - classes, axis=2)


def _nearest(colours: Array, classes: Array) -> Array:
    return _distances(colours, classes).argmin(axis=1)
