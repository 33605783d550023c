"""Laying one picture over another, and measuring how well their detail then agrees."""

from contextlib import suppress
from functools import partial

import cv2
import numpy as np

from cervibench.arrays import Array
from cervibench.datasets.detail import Content, detail
from cervibench.datasets.placement import MIN_OVERLAP, in_pixels, warped

MIN_SIDE, MAX_SIDE = 32, 80
MAX_DRAWN = 0.4  # of the area that has detail or is drawn on
MIN_ENERGY = 0.1  # of the two details together, which have about 2 where neither is plain
NEIGHBOURHOOD = 4  # the sigma of a local correlation, in pixels

# The finest band that JPEG at quality 75 leaves of a small, smooth picture.
_detail = partial(detail, fine=1, coarse=2, around=2, noise=0.25)


def agreement(one: Content, other: Content, placement: Array) -> float:
    """The local correlation of detail that three quarters of the overlap reach, leaving out what is plain or drawn on.

    A shared frame or caption, or a like outline, agrees only where it lies. A copy agrees everywhere.
    """
    fixed, moving = _at_one_scale(one, other, placement)
    shape = fixed.gray.shape
    warp = _refined(fixed, moving, in_pixels(placement, shape, moving.gray.shape))
    laid = Content(*(warped(plane, warp, shape) for plane in moving))
    overlap = fixed.inside & laid.inside
    if overlap.sum() <= MIN_OVERLAP * max(fixed.inside.sum(), moving.inside.sum()):
        return 0

    drawn = _drawn_on(fixed.gray, laid.gray, overlap)
    compared = overlap & ~drawn
    first, second = (_detail(Content(gray, compared.astype(np.float32))) for gray in (fixed.gray, laid.gray))
    energy = cv2.GaussianBlur(first**2 + second**2, (0, 0), NEIGHBOURHOOD)
    shared = cv2.GaussianBlur(2 * first * second, (0, 0), NEIGHBOURHOOD)
    telling = compared & (energy > MIN_ENERGY)
    if drawn.sum() >= MAX_DRAWN * (drawn | telling).sum():
        return 0
    return float(np.quantile(shared[telling] / energy[telling], 0.25))


def _at_one_scale(one: Content, other: Content, placement: Array) -> tuple[Content, Content]:
    """Both pictures, small, at the sizes that make a pixel of one cover a pixel of the other."""
    side = np.clip(np.sqrt(min(one.gray.size, other.gray.size)), MIN_SIDE, MAX_SIDE)
    size = one.size_with_area(side)
    other_sides = np.linalg.inv(placement[:, :2]) * np.array(size)[:, None]
    width, height = np.linalg.norm(other_sides, axis=0).clip(MIN_SIDE / 4, 4 * MAX_SIDE)
    return one.resized(*size), other.resized(round(width), round(height))


def _refined(fixed: Content, moving: Content, warp: Array) -> Array:
    """The warp to a fraction of a pixel, or as it came where the search does not converge."""
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.002)
    with suppress(cv2.error):
        _, warp = cv2.findTransformECC(_detail(fixed), _detail(moving), warp.copy(), cv2.MOTION_AFFINE, stop, None, 1)
    return warp


def _drawn_on(one: Array, other: Array, overlap: Array) -> Array:
    """In and beside the pixels that differ far more than most, once brightness and contrast are matched."""
    first, second = one[overlap].astype(np.float64), other[overlap].astype(np.float64)
    misfit = np.abs(first - second - np.median(first - second))
    for _ in range(2):
        usual = misfit <= np.quantile(misfit, 0.75)
        x, y = second - second[usual].mean(), first - first[usual].mean()
        gain = np.sum((x * y)[usual]) / (np.sum(x[usual] ** 2) + 1e-9)
        misfit = np.abs(y - gain * x)

    outliers = np.zeros(overlap.shape, np.uint8)
    outliers[overlap] = misfit > max(8 * np.median(misfit), 6)
    return overlap & (cv2.dilate(outliers, np.ones((3, 3), np.uint8)) > 0)
