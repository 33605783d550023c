"""Heat maps by occlusion (Zeiler and Fergus, 2014): cover a part of the picture, and see how far the score falls.

They need no gradient, so they show all that a method makes of the picture, its segmenter and measurements included.
"""

from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from cervibench.arrays import Array
from cervibench.images import resize
from cervibench.store import read_arrays, write_arrays

CELLS, WINDOW = 8, 2  # along a side of the picture, and of a cover
PIXELS = 6  # along a cell, where a cover's colours are found
CORNERS = list(product(range(CELLS - WINDOW + 1), repeat=2))


class HeatMap(NamedTuple):
    heat: Array  # [row, column]: the mean fall in the log-odds of the best class, under the covers over a cell
    scores: Array  # of the whole picture


HeatMaps = dict[tuple[str, str], dict[str, HeatMap]]  # by task and method, then by image


def heat_map(rgb: Array, score: Callable[[Sequence[Array]], Array]) -> HeatMap:
    """`score` gives each picture's score for each class."""
    scores = score([rgb, *(covered(rgb, row, column) for row, column in CORNERS)])
    called = scores[0].argmax()
    others = np.delete(scores, called, axis=1).sum(axis=1)
    log_odds = np.log(scores[:, called] + 1e-12) - np.log(others + 1e-12)

    falls, covers = np.zeros((2, CELLS, CELLS))
    for (row, column), fall in zip(CORNERS, log_odds[0] - log_odds[1:]):
        falls[row : row + WINDOW, column : column + WINDOW] += fall
        covers[row : row + WINDOW, column : column + WINDOW] += 1
    return HeatMap(falls / covers, scores[0])


def covered(rgb: Array, row: int, column: int) -> Array:
    """The cover takes the colours around it, since a grey square would be a mark of its own."""
    height, width = rgb.shape[:2]
    hole = np.zeros((CELLS, CELLS), np.uint8)
    hole[row : row + WINDOW, column : column + WINDOW] = 1

    side = CELLS * PIXELS
    small_hole = cv2.resize(hole, (side, side), interpolation=cv2.INTER_NEAREST_EXACT)
    filled = resize(cv2.inpaint(resize(rgb, side, side), small_hole, 3, cv2.INPAINT_NS), width, height)
    inside = cv2.resize(hole, (width, height), interpolation=cv2.INTER_NEAREST_EXACT) > 0
    return np.where(inside[..., None], filled, rgb)


def write_heat_maps(path: str | Path, maps: HeatMaps) -> None:
    arrays: dict[str, Array] = {}
    for (task, method), by_image in maps.items():
        heat, scores = zip(*by_image.values())
        parts = {"images": list(by_image), "heat": heat, "scores": scores}
        arrays |= {f"{task}/{method}/{name}": np.array(values) for name, values in parts.items()}
    write_arrays(path, arrays)


def read_heat_maps(paths: Sequence[str]) -> HeatMaps:
    maps: HeatMaps = {}
    for arrays in map(read_arrays, paths):
        for task, method, _ in (name.split("/") for name in arrays if name.endswith("/images")):
            images, heat, scores = (arrays[f"{task}/{method}/{name}"] for name in ("images", "heat", "scores"))
            maps[task, method] = dict(zip(images.tolist(), map(HeatMap, heat, scores, strict=True)))
    return maps
