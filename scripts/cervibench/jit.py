"""How pixel loops are compiled."""

from collections.abc import Callable
from typing import Any

import numba


def reads(dtype: str, ndim: int) -> Any:
    """The type of a C-ordered array that a kernel only reads. Read-only arrays are accepted too."""
    return numba.types.Array(getattr(numba.types, dtype), ndim, "C", readonly=True)


def writes(dtype: str, ndim: int) -> Any:
    """The type of a C-ordered array that a kernel fills."""
    return reads(dtype, ndim).copy(readonly=False)


INT, FLOAT, BOOL = numba.types.int64, numba.types.float32, numba.types.boolean


def kernel(*signatures: tuple[Any, ...], fastmath: bool = False) -> Callable[[Any], Any]:
    """Compile for fixed argument types and cache on disk.

    Fixed types make every process write the same cache files, so jobs that start together cannot mix them up.
    Numba caches in the user's cache folder where the package is read-only.
    """
    return numba.njit(list(signatures), cache=True, nogil=True, error_model="numpy", fastmath=fastmath)
