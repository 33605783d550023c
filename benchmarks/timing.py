"""What both benchmarks share: generated pictures, and rows of ratios."""

import cv2
import numpy as np
from numpy.typing import NDArray


def picture(width: int, height: int, noisy: bool, seed: int = 0) -> NDArray[np.uint8]:
    """Blobs at two scales; a noisy one has sensor-like noise of 20 grey levels on top."""
    rng = np.random.default_rng(seed)
    field = np.full((height, width), 128, np.float32)
    for cells, strength in ((8, 40), (60, 12)):
        coarse = rng.normal(0, strength, (cells, cells)).astype(np.float32)
        field += cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    field += (20 if noisy else 1) * rng.standard_normal(field.shape, np.float32)
    return np.clip(field, 0, 255).astype(np.uint8)


def row(*cells: object) -> None:
    """Print a row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
