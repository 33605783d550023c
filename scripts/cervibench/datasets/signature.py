"""A picture's landmarks and thumbnail in a few kilobytes, by which its copies are found."""

import cv2
import numpy as np

from cervibench.arrays import Array
from cervibench.datasets.detail import Content, content, detail

# Landmarks come from a view in true proportions, for turned copies, and from a square one, for stretched copies.
TRUE_SIDE, TRUE_LANDMARKS = 56, 32
SQUARE_SIDE, SQUARE_LANDMARKS = 44, 16
LANDMARKS = TRUE_LANDMARKS + SQUARE_LANDMARKS
LOOK_LENGTH = 64
MIN_SIDE = 16  # smaller pictures look alike by chance
THUMBNAIL_SIDE = 32
DETAIL_UNIT = 40  # a detail of ordinary strength, in the steps of a byte

# Whole numbers make every later sum of products exact, in any order and so with any number of threads.
FIELDS = np.dtype(
    [
        ("count", np.uint8),
        ("places", np.uint8, (LANDMARKS, 2)),  # x and y, in 255ths of the content's width and height
        ("looks", np.uint8, (LANDMARKS, LOOK_LENGTH)),
        ("thumbnail", np.int8, (THUMBNAIL_SIDE, THUMBNAIL_SIDE)),
    ]
)


def signature(rgb: Array) -> Array:
    """The bytes of one record of `FIELDS`. A flat or tiny picture has no landmarks."""
    record = np.zeros(1, FIELDS)
    if min(rgb.shape[:2]) < MIN_SIDE:
        return record.view(np.uint8)

    picture = content(rgb)
    true_view = _view(picture, *picture.size_with_area(TRUE_SIDE))
    square_view = _view(picture, SQUARE_SIDE, SQUARE_SIDE)
    found = _landmarks(true_view, TRUE_LANDMARKS), _landmarks(square_view, SQUARE_LANDMARKS)
    places, looks = map(np.concatenate, zip(*found))

    record["count"] = len(places)
    record["places"][0, : len(places)] = np.rint(255 * places)
    record["looks"][0, : len(looks)] = np.rint(255 * looks)
    record["thumbnail"] = _view(picture, THUMBNAIL_SIDE, THUMBNAIL_SIDE)
    return record.view(np.uint8)


def as_records(signatures: Array) -> Array:
    """Stacked signatures, with their fields by name."""
    return np.ascontiguousarray(signatures).view(FIELDS).ravel()


def _view(picture: Content, width: int, height: int) -> Array:
    levels = DETAIL_UNIT * detail(picture.resized(width, height), fine=0.5, coarse=2.5, around=3, noise=0.5)
    return np.rint(levels).clip(-127, 127).astype(np.int8)


def _landmarks(view: Array, most: int) -> tuple[Array, Array]:
    """The strongest SIFT points: places as fractions of the view, and unit vectors that mirroring leaves alone."""
    sift = cv2.SIFT_create(nfeatures=most, contrastThreshold=0.005, edgeThreshold=15, enable_precise_upscale=True)
    points, histograms = sift.detectAndCompute((view.astype(np.int16) + 128).astype(np.uint8), None)
    if not points:
        return np.zeros((0, 2)), np.zeros((0, LOOK_LENGTH))
    strongest = sorted(range(len(points)), key=lambda i: (-points[i].response, points[i].pt, points[i].angle))[:most]
    places = (cv2.KeyPoint_convert(points)[strongest] + 0.5) / view.shape[::-1]

    # A mirror swaps the rows of the 4×4 cells and reverses the 8 directions in each.
    cells = np.sqrt(histograms[strongest]).reshape(-1, 4, 4, 8)
    mirrored = cells[:, ::-1, :, -np.arange(8)]
    looks = (cells + mirrored)[:, :2].reshape(-1, LOOK_LENGTH)
    return places, looks / (np.linalg.norm(looks, axis=1, keepdims=True) + 1e-9)
