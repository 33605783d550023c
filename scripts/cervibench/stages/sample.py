"""What a stage's function is given and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cervibench.arrays import Array
from cervibench.backbones.anatomy import Anatomy, Embedding
from cervibench.datasets.summary import ImageFacts
from cervibench.images import to_gray
from cervibench.segment.regions import measure, overlay
from cervibench.specs import ORIGINAL


@dataclass(frozen=True)
class Sample:
    facts: ImageFacts
    picture: Callable[[str], Array]  # after any step that the stage `needs`
    template: Callable[[], Array]  # the picture of the stage's `template`
    anatomy: Callable[[], Anatomy]  # of the stage's `backbone`

    def gray(self, step: str = ORIGINAL) -> Array:
        picture = self.picture(step)
        return to_gray(picture) if picture.ndim == 3 else picture


@dataclass(frozen=True)
class Outcome:
    """Named numbers or vectors for the stage's table, and a picture per step.

    A value with two or more dimensions is kept in the image's own file but left out of the table.
    """

    values: Mapping[str, Any] = field(default_factory=dict)
    pictures: Mapping[str, Array] = field(default_factory=dict)


@dataclass(frozen=True)
class Viewing:
    """The pictures that the stage's `backbone` is to see, together with other images', and what to make of that."""

    pictures: Sequence[Array]
    describe: Callable[[Sequence[Embedding]], Outcome]
    depths: int = 1


def segmented(sample: Sample, step: str, mask: Array) -> Outcome:
    """A segmentation's measurements, with its mask and its overlay."""
    pictures = {step: mask * np.uint8(255), f"{step}_overlay": overlay(sample.picture(ORIGINAL), mask)}
    return Outcome({name: float(value) for name, value in measure(mask).items()}, pictures)
