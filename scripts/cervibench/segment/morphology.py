"""The three papers' segmentations, all by threshold and morphology."""

import cv2
import numpy as np

from cervibench.arrays import Array, checked_gray


def disc(radius: int) -> Array:
    """The pixels within `radius` of the centre."""
    steps = np.arange(-radius, radius + 1)
    return (steps[:, None] ** 2 + steps**2 <= radius**2).astype(np.uint8)


def dark_nucleus(gray: Array, radius: int = 2) -> Array:
    """glcm study: below Otsu's threshold, opened and closed; the component with the most area near the centre.

    Each pixel counts by a Gaussian of its distance from the centre, with σ a quarter of each side.
    """
    dark = cv2.threshold(checked_gray(gray), 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    count, labels = cv2.connectedComponents(_open_close(dark, radius))
    if count <= 2:
        return labels > 0
    weights = np.outer(*(cv2.getGaussianKernel(side, side / 4) for side in gray.shape))
    return labels == 1 + np.bincount(labels.ravel(), weights.ravel())[1:].argmax()


def bright_lesion(gray: Array, sigma: float = 3.0, radius: int = 3) -> Array:
    """ridgelet study: above Otsu's threshold of the smoothed picture, dilated, then eroded."""
    smooth = cv2.GaussianBlur(checked_gray(gray), (0, 0), sigma)
    bright = cv2.threshold(smooth, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
    return cv2.morphologyEx(bright, cv2.MORPH_CLOSE, disc(radius)) > 0


def dark_lesion(gray: Array, threshold: int = 80, radius: int = 2) -> Array:
    """anfis study: unsharp mask (σ 1, amount 0.8, MATLAB's defaults), below `threshold`, opened and closed."""
    gray = checked_gray(gray)
    sharp = cv2.addWeighted(gray, 1.8, cv2.GaussianBlur(gray, (0, 0), 1), -0.8, 0)
    return _open_close((sharp < threshold).astype(np.uint8), radius) > 0


def _open_close(binary: Array, radius: int) -> Array:
    return cv2.morphologyEx(cv2.morphologyEx(binary, cv2.MORPH_OPEN, disc(radius)), cv2.MORPH_CLOSE, disc(radius))
