"""Letters that tie each note to the rows that it concerns."""

from collections.abc import Iterable
from itertools import count, product
from string import ascii_lowercase

from cervibench.wording import NEEDS_ANNOTATION


class Footnotes:
    def __init__(self, notes: Iterable[str]) -> None:
        """A note for each row, of parts joined by "; ". A part that all rows have needs no letter."""
        rows = [_parts(note) for note in notes]
        distinct = dict.fromkeys(part for row in rows for part in row)
        self._of_all = [part for part in distinct if all(part in row for row in rows)]

        letters = ("".join(each) for length in count(1) for each in product(ascii_lowercase, repeat=length))
        of_some = [part for part in distinct if part not in self._of_all]
        self._signs = {part: "†" if part == NEEDS_ANNOTATION else next(letters) for part in of_some}

    def signs(self, note: str) -> str:
        return ",".join(self._signs[part] for part in _parts(note) if part in self._signs)

    def label(self, text: str, note: str) -> str:
        """For a figure."""
        return f"{text} [{signs}]" if (signs := self.signs(note)) else text

    @property
    def legend(self) -> tuple[str, ...]:
        return (*self._of_all, *(f"[{sign}] {part}" for part, sign in self._signs.items()))


def _parts(note: str) -> list[str]:
    return list(filter(None, dict.fromkeys(note.split("; "))))
