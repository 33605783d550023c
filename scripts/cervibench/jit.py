"""How pixel loops are compiled."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core.registry import cpu_target

from cervibench.digest import checksum, digest


def reads(dtype: str, ndim: int) -> Any:
    """The type of a C-ordered array that a kernel only reads. Read-only arrays are accepted too."""
    return numba.types.Array(getattr(numba.types, dtype), ndim, "C", readonly=True)


def writes(dtype: str, ndim: int) -> Any:
    """The type of a C-ordered array that a kernel fills."""
    return reads(dtype, ndim).copy(readonly=False)


INT, BOOL = numba.types.int64, numba.types.boolean
FLOAT, DOUBLE = numba.types.float32, numba.types.float64


def kernel(*signatures: tuple[Any, ...], fastmath: bool = False) -> Callable[[Any], Any]:
    """Compile for fixed argument types and cache on disk.

    Numba numbers a function's cache files through an index that it writes without a lock, so jobs that start together
    must all want the same files. Hence the fixed types, and a file name of its own for each processor and source.
    Numba caches in the user's cache folder where the package is read-only.
    """
    compiler = numba.njit(list(signatures), cache=True, nogil=True, error_model="numpy", fastmath=fastmath)

    def compile_(function: Any) -> Any:
        processor = cpu_target.target_context.codegen().magic_tuple()
        variant = digest(processor, numba.__version__, checksum(function.__code__.co_filename), checksum(__file__))
        function.__qualname__ += f"_{variant}"
        return compiler(function)

    return compile_
