"""Measuring, comparing and drawing masks."""

import cv2
import numpy as np

from cervibench.arrays import Array

REGION, CYTOPLASM = 255, 128  # the values in an expert mask
# Yellow and blue, which colour-blind readers can tell apart.
FOUND_COLOUR, EXPERT_COLOUR = (240, 228, 66), (0, 114, 255)


def measure(mask: Array) -> dict[str, float]:
    """Perimeter, area, width and height of all of the mask, in pixels. All are 0 for an empty mask."""
    binary = mask.astype(np.uint8)
    contours = cv2.findContours(binary, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    _, _, width, height = cv2.boundingRect(binary)
    perimeter = sum(cv2.arcLength(contour, True) for contour in contours)
    return {"perimeter": perimeter, "area": float(np.count_nonzero(binary)), "width": width, "height": height}


def pixel_counts(truth: Array, found: Array) -> tuple[int, int, int, int]:
    """True negatives, false positives, false negatives and true positives."""
    hits, expected, marked = (int(np.count_nonzero(mask)) for mask in (truth & found, truth, found))
    return truth.size - expected - marked + hits, marked - hits, expected - hits, hits


def overlay(rgb: Array, mask: Array, colour: tuple[int, int, int] = FOUND_COLOUR) -> Array:
    """The picture with the mask's Sobel outline drawn on it."""
    across, down = cv2.spatialGradient(mask.astype(np.uint8), borderType=cv2.BORDER_REPLICATE)
    drawn = rgb.copy()
    drawn.reshape(-1, 3)[np.flatnonzero((across | down) != 0)] = colour
    return drawn


def centred_window(mask: Array, side: int) -> tuple[slice, slice]:
    """A side×side window about the mask's centroid (the centre, if it is empty), moved inside and clipped."""
    moments = cv2.moments(mask.astype(np.uint8), binaryImage=True)
    area = moments["m00"]
    centre = (moments["m01"] / area, moments["m10"] / area) if area else [(length - 1) / 2 for length in mask.shape]
    top, left = (max(0, min(round(at - (side - 1) / 2), length - side)) for at, length in zip(centre, mask.shape))
    return slice(top, top + side), slice(left, left + side)
