"""Where to look in a picture, by rules that learn nothing: a cell's dark nucleus, and a cervix's white tissue."""

import cv2
import numpy as np

from cervibench.arrays import Array
from cervibench.images import resize, to_gray


def darkness(rgb: Array) -> Array:
    return 255 - to_gray(rgb)


def whiteness_without_glare(rgb: Array) -> Array:
    """The least channel, which is high only in white, with its small bright spots taken out."""
    red, green, blue = cv2.split(rgb)
    least = cv2.min(cv2.min(red, green), blue)
    return cv2.min(least, cv2.medianBlur(least, 9))


def focus(salience: Array, shape: tuple[int, int], sharpness: float, centring: float) -> Array:
    """Weights of a grid's cells that sum to 1: exp(sharpness · standardised salience − centring · radius²)."""
    rows, columns = shape
    cells = resize(salience.astype(np.float32), columns, rows)
    weights = np.exp(sharpness * _standardised(cells) - centring * _squared_radius(rows, columns))
    return (weights / weights.sum()).astype(np.float32)


def _standardised(values: Array) -> Array:
    return (values - values.mean()) / (values.std() + 1)


def _squared_radius(rows: int, columns: int) -> Array:
    """1 in the middle of each edge."""
    down, across = (np.linspace(-1, 1, length, dtype=np.float32) for length in (rows, columns))
    return down[:, None] ** 2 + across**2
