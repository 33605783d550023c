"""A picture's layout in few numbers, by which its copies are found."""

import cv2
import numpy as np

from cervibench.arrays import Array
from cervibench.images import resize, to_gray


def signature(rgb: Array) -> Array:
    """A unit vector of the picture's 12×12 lowest frequencies, weighted up with frequency. Zero for a flat picture."""
    small = resize(to_gray(rgb).astype(np.float32), 32, 32)
    weighted = (cv2.dct(small)[:12, :12] * np.hypot(*np.indices((12, 12)))).astype(np.float32).ravel()
    length = np.linalg.norm(weighted)
    return weighted / length if length > 1 else np.zeros_like(weighted)
