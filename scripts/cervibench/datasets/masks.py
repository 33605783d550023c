"""What a mask's classes mean: which is the region, and which the ground."""

import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageColor

from cervibench.arrays import Array
from cervibench.datasets.listing import MaskValues
from cervibench.datasets.mask_classes import Classes, find_classes
from cervibench.errors import AmbiguousError
from cervibench.segment.regions import CYTOPLASM, REGION
from cervibench.settings import MaskValue

# The share of the picture's border that makes a class the ground beyond doubt.
IF_BLANK, IF_NEITHER_IS, IF_THE_OTHER_IS = 0.5, 0.75, 0.98
SHOWN = LAST_CLASS_NUMBER = 12
ROUNDING = 4  # of a half-transparent colour


class Paint(NamedTuple):
    """One class of a mask."""

    number: int | None  # its palette index or grey value
    colour: tuple[int, ...] | None  # None if it is transparent, or the mask has no colours

    @property
    def name(self) -> str:
        if self.colour is None:
            return "transparent" if self.number is None else str(self.number)
        grey = len(set(self.colour)) == 1 and self.number in (None, self.colour[0])
        return str(self.colour[0]) if grey else '"#{:02x}{:02x}{:02x}"'.format(*self.colour)

    @property
    def in_words(self) -> str:
        return self.name if self.number is None or self.name == str(self.number) else f"{self.number} ({self.name})"

    @property
    def is_blank(self) -> bool:
        return self.number == 0 or self.colour == (0, 0, 0) or self.name == "transparent"


class Sides(NamedTuple):
    """The names of what a mask of one or two classes was taken to be drawn in."""

    ground: str
    region: str | None
    sure: bool  # from this mask alone


def read_mask(picture: Image.Image, values: MaskValues | None, grounds: Collection[str]) -> tuple[Array, Sides | None]:
    """REGION, CYTOPLASM or 0 for each pixel. `grounds` are those of the data set's masks that leave no doubt."""
    pixels = _pixels(picture)
    classes = find_classes(pixels)
    if classes is None:
        raise AmbiguousError("is not drawn in a few flat colours, as a mask is; `mask_values` can name no class of it")
    paints = [_paint(picture, colour, classes.of_pixels, at) for at, colour in enumerate(classes.colours)]
    if values:
        roles = [_role(paint, values, classes.noise, picture.mode) for paint in paints]
        return np.array(roles, np.uint8)[classes.of_pixels], None

    if len(paints) > 2:
        raise AmbiguousError(f"has {len(paints)} classes. {_advice(paints, classes)}")
    ground, sure = _ground(paints, classes, grounds)
    region = paints[1 - ground].name if len(paints) == 2 else None
    return (classes.of_pixels != ground) * np.uint8(REGION), Sides(paints[ground].name, region, sure)


def _pixels(picture: Image.Image) -> Array:
    """[row, column, channel] as whole numbers. Colours fade to zero with their opacity, as a soft edge does."""
    if picture.mode == "F":
        values = np.asarray(picture)
        return np.rint(values * (255 if values.max() <= 1 else 1)).astype(np.int64)[..., None]
    if picture.mode.startswith("I"):
        values = np.asarray(picture).astype(np.int64)[..., None]
        return np.rint(values / 257).astype(np.int64) if values.max() == 65535 else values

    rgba = np.asarray(picture.convert("RGBA").convert("RGBa"))
    if picture.mode == "P" and (rgba == rgba[0, 0]).all():  # its palette tells nothing
        return np.asarray(picture).astype(np.int64)[..., None]
    if (rgba[..., 3] < 255).any():
        return rgba.astype(np.int64)
    grey = picture.mode in ("1", "L")
    return rgba[..., : 1 if grey else 3].astype(np.int64)


def _paint(picture: Image.Image, colour: Array, of_pixels: Array, at: int) -> Paint:
    channels = tuple(map(int, colour))
    index = int(np.bincount(np.asarray(picture)[of_pixels == at]).argmax()) if picture.mode == "P" else None
    if len(channels) == 1:
        has_colours = picture.mode in ("1", "L")
        return Paint(channels[0], channels * 3 if has_colours else None)
    if len(channels) == 4 and not channels[3]:
        return Paint(index, None)
    opacity = channels[3] / 255 if len(channels) == 4 else 1
    rgb = tuple(min(255, round(value / opacity)) for value in channels[:3])
    return Paint(rgb[0] if index is None and len(set(rgb)) == 1 else index, rgb)


def _ground(paints: Sequence[Paint], classes: Classes, grounds: Collection[str]) -> tuple[int, bool]:
    """The ground is black, zero or transparent, unless the other class runs all round the border."""
    shares = _border_shares(classes)
    transparent = [at for at, paint in enumerate(paints) if paint.colour is None and paint.is_blank]
    blank = transparent or [at for at, paint in enumerate(paints) if paint.is_blank]
    usual = blank[0] if len(blank) == 1 else None
    widest = int(shares.argmax())
    needed = IF_NEITHER_IS if usual is None else IF_BLANK if usual == widest else IF_THE_OTHER_IS
    if shares[widest] >= needed and (len(paints) == 2 or usual is not None):
        return widest, True

    known = [at for at, paint in enumerate(paints) if paint.name in grounds]
    if len(known) == 1:
        return known[0], False
    if usual is not None:
        return usual, False
    if len(paints) == 1:
        raise AmbiguousError(
            f"is {paints[0].name} all over, so its region would fill the picture. If that is the ground, set "
            f"`mask_values: {{ground: {paints[0].name}}}`"
        )
    raise AmbiguousError(f"does not show which class is the ground. {_advice(paints, classes)}")


def _border_shares(classes: Classes) -> Array:
    of_pixels = classes.of_pixels
    border = np.concatenate([of_pixels[0], of_pixels[-1], of_pixels[:, 0], of_pixels[:, -1]])
    return np.bincount(border, minlength=len(classes.colours)) / len(border)


def _advice(paints: Sequence[Paint], classes: Classes) -> str:
    areas = np.bincount(classes.of_pixels.ravel(), minlength=len(paints)) / classes.of_pixels.size
    listed = ", ".join(f"{paints[at].in_words} on {areas[at]:.0%}" for at in np.argsort(-areas)[:SHOWN])
    ground, smallest = paints[int(_border_shares(classes).argmax())], paints[int(areas.argmin())]
    return (
        f"Its values are {listed}. Say which count, under the data set, as in "
        f"`mask_values: {{region: {smallest.name}}}` or, for all but one, `mask_values: {{ground: {ground.name}}}`"
    )


def _role(paint: Paint, values: MaskValues, noise: float, mode: str) -> int:
    def is_among(listed: Sequence[MaskValue]) -> bool:
        return any(_is(paint, value, noise, mode) for value in listed)

    if is_among(values.cytoplasm):
        return CYTOPLASM
    if values.region:
        return REGION if is_among(values.region) else 0
    return 0 if is_among(values.ground) or paint.name == "transparent" else REGION


def _is(paint: Paint, value: MaskValue, noise: float, mode: str) -> bool:
    if isinstance(value, str):
        with suppress(ValueError):  # it may be a COCO category's name
            return _is(paint, ImageColor.getrgb(value)[:3], noise, mode)
        return value == paint.name
    if isinstance(value, int):
        if mode == "P":
            return paint.number == value
        grey = 255 * value if mode == "1" and value == 1 else value
        return _has_colour(paint, (grey,) * 3, noise) or (
            paint.number is not None and abs(paint.number - grey) <= noise
        )

    # Three numbers are a colour, unless they are as small as classes' numbers, such as [1, 2, 3].
    if min(value) > 0 and max(value) <= LAST_CLASS_NUMBER:
        return paint.number in value
    return _has_colour(paint, value, noise + ROUNDING * (mode == "RGBA"))


def _has_colour(paint: Paint, colour: tuple[int, ...], noise: float) -> bool:
    return paint.colour is not None and math.dist(paint.colour, colour) <= noise
