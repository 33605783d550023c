"""Work that the fits of one job have in common."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from cervibench.arrays import Array

MOST_IMAGES = 120_000
MOST_BYTES = 600 << 20


class Memo:
    """It belongs to whoever runs the fits, and ends with them."""

    def __init__(self) -> None:
        self._held: dict[int, object] = {}
        self._numbers: dict[Hashable, int] = {}
        self._results: dict[Hashable, Any] = {}
        self._per_image: dict[Hashable, Any] = {}
        self._arrays: dict[Hashable, Array] = {}
        self._bytes = 0

    def identity(self, arrays: Iterable[object]) -> tuple[int, ...]:
        """A key for these very objects. They are kept alive, so no other can take their place."""
        return tuple(id(self._held.setdefault(id(array), array)) for array in arrays)

    def number(self, key: Hashable) -> int:
        """A short name for a long key."""
        return self._numbers.setdefault(key, len(self._numbers))

    def recall[T](self, key: Hashable, function: Callable[..., T], *arguments: Any) -> T:
        """The function's result, computed once for each `key`, which must stand for all of the arguments."""
        if (function, key) not in self._results:
            self._results[function, key] = function(*arguments)
        return self._results[function, key]

    def recall_if_room(self, key: Hashable, function: Callable[..., Array], *arguments: Any) -> Array:
        """The same for large arrays, by `key` alone. They are asked for in a cycle, so the first that fit are kept."""
        if key in self._arrays:
            return self._arrays[key]
        array = function(*arguments)
        if self._bytes + array.nbytes <= MOST_BYTES:
            self._arrays[key] = array
            self._bytes += array.nbytes
        return array

    def per_image(self) -> dict[Hashable, Any]:
        """A table for results that grow with the data. It starts again when it is full."""
        if len(self._per_image) > MOST_IMAGES:
            self._per_image.clear()
        return self._per_image


class Remembers:
    """An estimator that is quicker with a `memo`, and gives the same results without."""

    memo: Memo | None = None
