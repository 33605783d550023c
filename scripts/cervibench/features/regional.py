"""Measurements of a segmented cell or lesion, at the picture's own scale."""

from itertools import pairwise

import cv2
import numpy as np

from cervibench.arrays import Array
from cervibench.features.cooccurrence import glcm
from cervibench.images import resize, to_gray

GLARE = 235  # in every channel
LESION_SIDE = 192


def outline_shape(mask: Array) -> list[float]:
    """Logs of the area, the two axes and the perimeter; then roundness and solidity. All 0 for an empty mask."""
    binary = mask.astype(np.uint8)
    contours = cv2.findContours(binary, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not contours:
        return [0.0] * 6
    moments = cv2.moments(binary, binaryImage=True)
    area, middle = moments["m00"], (moments["mu20"] + moments["mu02"]) / 2
    spread = np.hypot((moments["mu20"] - moments["mu02"]) / 2, moments["mu11"])
    axes = 4 * np.sqrt(np.maximum([middle + spread, middle - spread], 0) / area)
    perimeter = sum(cv2.arcLength(contour, True) for contour in contours)
    hull = cv2.contourArea(cv2.convexHull(np.concatenate(contours)))
    return [
        *np.log1p([area, *axes, perimeter]),
        4 * np.pi * area / (perimeter + 4) ** 2,
        area / (hull + perimeter / 2 + 1),
    ]


def cell_shape(nucleus: Array, cell: Array) -> Array:
    """The outlines of nucleus and cell, the nucleus's share of the cell and of the picture, and the picture's size."""
    cell = cell | nucleus
    area = np.count_nonzero(nucleus) + 1
    shares = np.array([area / (np.count_nonzero(cell) + 1), area / (nucleus.size + 1)])
    return np.array(
        [*outline_shape(nucleus), *outline_shape(cell), *shares, *np.log(shares), *np.log(sorted(cell.shape))]
    )


def chromatin(rgb: Array, nucleus: Array, cell: Array) -> Array:
    """The colours of nucleus and cytoplasm and their difference; the nucleus's grain at four scales; its GLCM."""
    lab = cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab)
    nucleus = _or_all(nucleus)
    (own, own_spread), (around, around_spread) = (_moments(lab, mask) for mask in (nucleus, _or_all(cell & ~nucleus)))
    x, y, width, height = cv2.boundingRect(nucleus.astype(np.uint8))
    box = np.s_[max(y - 8, 0) : y + height + 8, max(x - 8, 0) : x + width + 8]
    gray, nucleus = to_gray(rgb[box]), nucleus[box]
    core = cv2.erode(nucleus.astype(np.uint8), np.ones((7, 7), np.uint8)) > 0
    core = core if core.any() else nucleus
    texture = glcm(gray, 64, mask=core)
    statistics = [np.log1p(texture["contrast"]), *(texture[name] for name in ("homogeneity", "correlation", "entropy"))]
    colours = [*own, *around, *(own - around), *np.log1p([*own_spread, *around_spread])]
    return np.array([*colours, *_grain(gray, core), *_grain(gray, _or_all(nucleus & ~core)), *statistics])


def lesion_extent(chance: Array) -> Array:
    """How widespread the segmenter's map is: its mean and its upper quartile."""
    sample = chance[::4, ::4]
    return np.array([sample.mean(), np.quantile(sample, 0.75)])


def whiteness(rgb: Array, lesion: Array) -> Array:
    """The lesion's Lab colour less that of the band of tissue around it. Glare is left out of both."""
    height, width = (max(3, round(side * LESION_SIDE / max(lesion.shape))) for side in lesion.shape)
    lab = cv2.cvtColor(resize(rgb, width, height), cv2.COLOR_RGB2Lab)
    inside = resize(lesion * np.uint8(255), width, height) > 127
    glare = resize(cv2.inRange(rgb, (GLARE,) * 3, (255,) * 3), width, height)
    clear = cv2.dilate(glare, np.ones((3, 3), np.uint8)) == 0
    band = (cv2.dilate(inside.astype(np.uint8), np.ones((21, 21), np.uint8)) > 0) & ~inside
    own, around = (_moments(lab, _or_all(region & clear))[0] for region in (inside, band))
    return own - around


def _or_all(mask: Array) -> Array:
    """An empty region is measured as the whole picture."""
    return mask if mask.any() else np.ones_like(mask)


def _moments(picture: Array, mask: Array) -> tuple[Array, Array]:
    mean, spread = cv2.meanStdDev(picture, mask=mask.astype(np.uint8))
    return mean.ravel(), spread.ravel()


def _grain(gray: Array, mask: Array) -> Array:
    """The log spread of the differences between successive Gaussian blurs."""
    blurs = [gray.astype(np.float32)]
    for sigma in (0.7, 1.2, 2, 3.2):
        blurs.append(cv2.GaussianBlur(blurs[-1], (0, 0), sigma))
    return np.log(_moments(cv2.merge([fine - coarse for fine, coarse in pairwise(blurs)]), mask)[1] + 0.05)
