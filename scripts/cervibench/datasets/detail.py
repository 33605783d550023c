"""A picture's own detail: what is left without its padding, its shading and its contrast."""

from typing import NamedTuple

import cv2
import numpy as np

from cervibench.arrays import Array
from cervibench.images import to_gray

FILL_TOLERANCE = 6  # grey levels, for the ringing that JPEG leaves in a plain fill
FILL_MARGIN = 0.025  # of the shorter side, for a soft or ringing rim
MIN_CONTENT_SIDE = 8


class Content(NamedTuple):
    gray: Array  # float32
    own: Array  # float32: 1 on the picture, 0 on any fill around it

    @property
    def inside(self) -> Array:
        """The pixels that no fill has run into."""
        return self.own > 0.99

    def resized(self, width: int, height: int) -> Content:
        return Content(*(_resample(plane, width, height) for plane in self))

    def size_with_area(self, side: float) -> tuple[int, int]:
        """The width and height, in this picture's proportions as far as 1:9, that have the area of a square."""
        height, width = self.gray.shape
        stretch = np.clip(np.sqrt(width / height), 1 / 3, 3)
        return round(side * stretch), round(side / stretch)


def content(rgb: Array) -> Content:
    """The picture within any padding or frame, with the fill around a round field or a turned picture marked."""
    whole = to_gray(rgb)
    box = _within_frame(whole)
    gray = np.ascontiguousarray(whole[box])
    fill = _corner_fill(whole)[box] | _corner_fill(gray)  # a frame and the field within it can differ in colour
    margin = max(2, round(FILL_MARGIN * min(gray.shape)))
    fill = cv2.dilate(fill, np.ones((2 * margin + 1,) * 2, np.uint8))
    return Content(gray.astype(np.float32), (1 - fill).astype(np.float32))


def _within_frame(gray: Array) -> tuple[slice, slice]:
    """Plain bands, frames and repeated edges vary along one axis at most, so their mixed derivative is zero."""
    varies = np.diff(np.diff(gray.astype(np.int16), axis=0), axis=1) != 0
    rows, columns = (np.flatnonzero(count >= count.max() / 5) for count in (varies.sum(axis=1), varies.sum(axis=0)))
    top, bottom, left, right = rows[0] + 1, rows[-1] + 1, columns[0] + 1, columns[-1] + 1
    if min(bottom - top, right - left) < MIN_CONTENT_SIDE:
        return np.s_[:, :]
    return np.s_[top:bottom, left:right]


def _corner_fill(gray: Array) -> Array:
    """The regions that spread from a corner and are mostly of one grey level."""
    height, width = gray.shape
    fill = np.zeros(gray.shape, np.uint8)
    flags = 4 | cv2.FLOODFILL_FIXED_RANGE | cv2.FLOODFILL_MASK_ONLY
    for x, y in ((0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)):
        if fill[y, x]:
            continue
        reached = np.zeros((height + 2, width + 2), np.uint8)
        area = cv2.floodFill(gray, reached, (x, y), 0, FILL_TOLERANCE, FILL_TOLERANCE, flags)[0]
        region = reached[1:-1, 1:-1]
        if area > gray.size / 500 and cv2.calcHist([gray], [0], region, [256], [0, 256]).max() > area / 2:
            fill |= region
    return fill


def _resample(plane: Array, width: int, height: int) -> Array:
    """Each axis by area if it shrinks. OpenCV aliases when one axis shrinks and the other grows."""
    shrunk = min(width, plane.shape[1]), min(height, plane.shape[0])
    return cv2.resize(cv2.resize(plane, shrunk, interpolation=cv2.INTER_AREA), (width, height))


def detail(picture: Content, *, fine: float, coarse: float, around: float, noise: float) -> Array:
    """The difference of a `fine` and a `coarse` blur, over its strength `around` each pixel. Zero on any fill.

    So a strong edge or a drawn line counts only by its area. Detail under `noise` grey levels counts for less.
    """
    weights = picture.inside.astype(np.float32)

    def blur(plane: Array, sigma: float) -> Array:
        size = (2 * round(2.5 * sigma) + 1,) * 2
        return cv2.GaussianBlur(plane * weights, size, sigma) / (cv2.GaussianBlur(weights, size, sigma) + 1e-9)

    band = blur(picture.gray, fine) - blur(picture.gray, coarse)
    return weights * band / np.sqrt(blur(band**2, around) + noise**2)
