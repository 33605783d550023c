"""What a stage is given and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cervibench.arrays import Array
from cervibench.images import to_gray


@dataclass
class Sample:
    """One image: its row of the samples table, its data set's folder, and its picture after any earlier step."""

    row: Mapping[str, Any]
    root: Path
    picture: Callable[[str], Array]

    def gray(self, step: str = "original") -> Array:
        picture = self.picture(step)
        return to_gray(picture) if picture.ndim == 3 else picture


@dataclass
class Outcome:
    """Named numbers or vectors for the stage's table, and a picture per step.

    A value with two or more dimensions is kept in the image's own file but left out of the table.
    """

    values: Mapping[str, Any] = field(default_factory=dict)
    pictures: Mapping[str, Array] = field(default_factory=dict)
