"""The three papers' segmentations, all by threshold and morphology."""

import cv2
import numpy as np

from cervibench.arrays import Array, checked_gray


def disc(radius: int) -> Array:
    """The pixels within `radius` of the centre."""
    steps = np.arange(-radius, radius + 1)
    return (steps[:, None] ** 2 + steps**2 <= radius**2).astype(np.uint8)


def dark_nucleus(gray: Array, radius: int = 2, classes: int = 3) -> Array:
    """glcm study: the darkest of two or three Otsu classes, opened and closed, and of that the central component.

    Three classes are the nucleus, the cytoplasm and the slide. With two, the darker is often the whole cell.
    """
    gray = checked_gray(gray)
    dark = _otsu(gray) == 0 if classes == 2 else gray <= three_class_otsu(gray)[0]
    return central_component(_open_close(dark.astype(np.uint8), radius))


def thresholded(gray: Array, sigma: float = 3.0, bright: bool = True) -> Array:
    """ridgelet study: one side of Otsu's threshold of the smoothed picture."""
    return _otsu(cv2.GaussianBlur(checked_gray(gray), (0, 0), sigma)) == int(bright)


def opened_region(binary: Array, radius: int = 3) -> Array:
    """ridgelet study: eroded, then dilated, and of that the central component as the region of interest."""
    return central_component(cv2.morphologyEx(binary.astype(np.uint8), cv2.MORPH_OPEN, disc(radius)))


def closed(binary: Array, radius: int = 3) -> Array:
    """Dilated, then eroded."""
    return cv2.morphologyEx(binary.astype(np.uint8), cv2.MORPH_CLOSE, disc(radius)) > 0


def dark_lesion(gray: Array, threshold: int = 80, radius: int = 2) -> Array:
    """anfis study: unsharp mask (σ 1, amount 0.8, MATLAB's defaults), below `threshold`, opened and closed."""
    gray = checked_gray(gray)
    sharp = cv2.addWeighted(gray, 1.8, cv2.GaussianBlur(gray, (0, 0), 1), -0.8, 0)
    return _open_close((sharp < threshold).astype(np.uint8), radius) > 0


def largest_inner_component(mask: Array) -> Array:
    """The largest that does not touch the frame, as a photograph's dark rim does. Empty if there is none."""
    _, labels, statistics, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    areas = statistics[:, cv2.CC_STAT_AREA].copy()
    areas[np.concatenate([[0], labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = 0
    return labels == areas.argmax() if areas.any() else np.zeros(mask.shape, bool)


def central_component(binary: Array) -> Array:
    """The one with the most area near the centre. Each pixel counts by a Gaussian with σ a quarter of each side."""
    count, labels = cv2.connectedComponents(binary)
    if count <= 2:
        return labels > 0
    weights = np.outer(*(cv2.getGaussianKernel(side, side / 4) for side in binary.shape))
    return labels == 1 + np.bincount(labels.ravel(), weights.ravel())[1:].argmax()


def three_class_otsu(gray: Array) -> tuple[int, int]:
    """The highest values of the two darker classes, for the greatest variance between the classes."""
    counts = np.bincount(checked_gray(gray).ravel(), minlength=256)
    values = np.flatnonzero(counts)
    sizes, sums = np.cumsum(counts[values]), np.cumsum(counts[values] * values).astype(np.float64)

    # Up to a constant, that variance is the sum over the classes of (sum of values)² / size.
    low = sums**2 / sizes
    middle = (sums - sums[:, None]) ** 2 / np.maximum(sizes - sizes[:, None], 1)
    high = (sums[-1] - sums) ** 2 / np.maximum(sizes[-1] - sizes, 1)
    first, second = np.unravel_index(np.triu(low[:, None] + middle + high, 1).argmax(), middle.shape)
    return int(values[first]), int(values[second])


def _otsu(gray: Array) -> Array:
    return cv2.threshold(gray, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]


def _open_close(binary: Array, radius: int) -> Array:
    return cv2.morphologyEx(cv2.morphologyEx(binary, cv2.MORPH_OPEN, disc(radius)), cv2.MORPH_CLOSE, disc(radius))
