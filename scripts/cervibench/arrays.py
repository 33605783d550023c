"""The array type, and the check that every function on grey pictures starts with."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def checked_gray(gray: Array, minimum: int = 1) -> Array:
    """Return `gray` as a C-ordered array, or raise ValueError unless it is 2-D uint8 of at least `minimum` a side."""
    gray = np.asarray(gray)
    if gray.ndim != 2 or gray.dtype != np.uint8:
        raise ValueError(f"expected a 2-D uint8 array, got shape {gray.shape} and type {gray.dtype}")
    if min(gray.shape) < minimum:
        raise ValueError(f"expected at least {minimum}×{minimum} pixels, got {gray.shape}")
    return np.ascontiguousarray(gray)
