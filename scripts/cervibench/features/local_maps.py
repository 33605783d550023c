"""Grey-level and trinary maps of the interior 3×3 windows (the anfis study, steps 3 and 4)."""

import cv2
import numpy as np

from cervibench.arrays import Array, checked_gray

CLOCKWISE = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))


def grey_level_maps(gray: Array) -> dict[str, Array]:
    """I − min, max − I, I − mean, the standard deviation, and I."""
    gray = checked_gray(gray, 3)
    window = np.ones((3, 3), np.uint8)
    total = cv2.boxFilter(gray, cv2.CV_32F, (3, 3), normalize=False)
    squares = cv2.sqrBoxFilter(gray, cv2.CV_32F, (3, 3), normalize=False)
    maps = {
        "above_min": gray - cv2.erode(gray, window),
        "below_max": cv2.dilate(gray, window) - gray,
        "above_mean": gray - total / 9,
        "deviation": np.sqrt(9 * squares - total * total) / 9,
        "intensity": gray,
    }
    return {name: values[1:-1, 1:-1] for name, values in maps.items()}


def trinary_maps(gray: Array, threshold: int = 4) -> dict[str, Array]:
    """The upper and lower pictures: a bit per neighbour at least `threshold` above, or below, the centre.

    Bits run clockwise from the top left as the highest.
    """
    signed = checked_gray(gray, 3).astype(np.int16)
    centre = signed[1:-1, 1:-1]
    height, width = centre.shape
    high, low = centre + threshold, centre - threshold
    upper, lower = np.zeros(centre.shape, np.uint8), np.zeros(centre.shape, np.uint8)
    for down, right in CLOCKWISE:
        neighbour = signed[down : down + height, right : right + width]
        for code, bit in ((upper, neighbour >= high), (lower, neighbour <= low)):
            code += code
            code += bit.view(np.uint8)
    return {"upper": upper, "lower": lower}
