"""The conversions that every stage shares."""

import cv2

from cervibench.arrays import Array


def to_gray(rgb: Array) -> Array:
    """BT.601 luma."""
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)


def resize(picture: Array, width: int, height: int) -> Array:
    """Resample: by area when shrinking, which avoids aliasing, and linearly otherwise."""
    if picture.shape[:2] == (height, width):
        return picture
    shrinks = width * height < picture.shape[0] * picture.shape[1]
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def centre_square(picture: Array, side: int) -> Array:
    """Crop the largest central square and resize it to `side`."""
    height, width = picture.shape[:2]
    short = min(height, width)
    top, left = (height - short) // 2, (width - short) // 2
    return resize(picture[top : top + short, left : left + short], side, side)
