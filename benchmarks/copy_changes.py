"""What people do to pictures: changes that make a copy, and surroundings that different pictures share."""

import io
from collections.abc import Callable
from functools import partial

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

Picture, Rng = Image.Image, np.random.Generator
Change = Callable[[Picture, Rng], Picture]

INKS = ("yellow", "black", "white", "lime", "red", "blue")
SIDE = 224


def in_turn(*changes: Change) -> Change:
    def changed(picture: Picture, rng: Rng) -> Picture:
        for change in changes:
            picture = change(picture, rng)
        return picture

    return changed


def mirrored(picture: Picture, rng: Rng) -> Picture:
    return ImageOps.mirror(picture) if rng.random() < 0.5 else ImageOps.flip(picture)


def quarter_turned(picture: Picture, rng: Rng) -> Picture:
    return picture.rotate(90 * int(rng.integers(1, 4)), expand=True)


def turned(picture: Picture, rng: Rng, most: float) -> Picture:
    """With black, grey or white corners, on the same canvas or a larger one."""
    fill = str(rng.choice(["black", "gray", "white"]))
    return picture.rotate(rng.uniform(-most, most), Image.Resampling.BICUBIC, expand=rng.random() < 0.5, fillcolor=fill)


def trimmed_on_one_side(picture: Picture, rng: Rng) -> Picture:
    return _trimmed(picture, rng.permutation([0.1, 0, 0, 0]))


def trimmed_on_each_axis(picture: Picture, rng: Rng, share: float) -> Picture:
    before = rng.uniform(0, share, 2)
    return _trimmed(picture, np.concatenate([before, share - before]))


def trimmed_on_every_side(picture: Picture, rng: Rng) -> Picture:
    return _trimmed(picture, np.full(4, 0.1))


def _trimmed(picture: Picture, shares: np.ndarray) -> Picture:
    return ImageOps.crop(picture, tuple(round(pixels) for pixels in shares * (picture.size * 2)))


def resaved(picture: Picture, rng: Rng, quality: int = 75) -> Picture:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=quality)
    return Image.open(file).convert("RGB")


def drawn_on(picture: Picture, rng: Rng) -> Picture:
    """One to three marks: an arrow, a ring, a box, a word or a scribble, 1 to 2.5% of the shorter side wide."""
    picture = picture.copy()
    draw, short = ImageDraw.Draw(picture), min(picture.size)
    for kind in rng.choice(["arrow", "ring", "box", "word", "scribble"], rng.integers(1, 4)):
        ink, width = str(rng.choice(INKS)), max(1, round(short * rng.uniform(0.01, 0.025)))
        start, end = rng.uniform(0.15, 0.85, (2, 2)) * picture.size
        radii = short * rng.uniform(0.1, 0.3, 2)
        if kind == "arrow":
            draw.line([*start, *end], ink, width)
            draw.regular_polygon((*end, 3 * width), 3, fill=ink)
        elif kind == "word":
            draw.text(tuple(start), "HSIL?", ink, ImageFont.load_default(max(8, short // 9)), anchor="mm")
        elif kind == "scribble":
            draw.line((start + rng.normal(0, short / 12, (8, 2)).cumsum(axis=0)).ravel().tolist(), ink, width)
        else:
            shape = draw.ellipse if kind == "ring" else draw.rectangle
            shape([*(start - radii), *(start + radii)], outline=ink, width=width)
    return picture


def resized(picture: Picture, rng: Rng) -> Picture:
    return ImageOps.scale(picture, 2 ** rng.uniform(-1, 1), Image.Resampling.LANCZOS)


def stretched(picture: Picture, rng: Rng) -> Picture:
    return picture.resize((SIDE, SIDE))


def letterboxed(picture: Picture, rng: Rng, colour: str) -> Picture:
    return ImageOps.pad(picture, (SIDE, SIDE), color=colour)


def padded(picture: Picture, rng: Rng, mode: str) -> Picture:
    """At its own scale, on a square a third wider than its longer side."""
    side = max(picture.size) * 4 // 3
    margins = [((side - length) // 2, (side - length + 1) // 2) for length in picture.size[::-1]]
    return Image.fromarray(np.pad(np.asarray(picture), [*margins, (0, 0)], mode))


def framed(picture: Picture, rng: Rng) -> Picture:
    picture = stretched(picture, rng)
    for width, colour in ((3, "white"), (14, "navy"), (5, "silver")):
        picture = ImageOps.expand(picture, width, colour)
    return picture


def round_field(picture: Picture, rng: Rng, colour: str = "black", softness: float = 0) -> Picture:
    field = Image.new("L", (SIDE, SIDE))
    ImageDraw.Draw(field).ellipse((6, 6, SIDE - 7, SIDE - 7), 255)
    ground = Image.new("RGB", field.size, colour)
    return Image.composite(ImageOps.fit(picture, field.size), ground, field.filter(ImageFilter.GaussianBlur(softness)))


def noisy(picture: Picture, rng: Rng) -> Picture:
    pixels = np.asarray(picture)
    return Image.fromarray((pixels + rng.normal(0, 3, pixels.shape)).clip(0, 255).astype(np.uint8))


def captioned(picture: Picture, rng: Rng) -> Picture:
    picture = stretched(picture, rng)
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(17)
    draw.text((6, 4), "Pathology 12/03/2019", "white", font, stroke_width=1, stroke_fill="black")
    draw.text((150, 198), "20 um", "yellow", font)
    draw.regular_polygon((28, 194, 20), 5, fill="navy", outline="white", width=3)
    return picture


def unchanged(picture: Picture, rng: Rng) -> Picture:
    return picture


COPIES: dict[str, Change] = {
    "mirrored": mirrored,
    "quarter turns": quarter_turned,
    "turned up to 15°": partial(turned, most=15),
    "turned by any angle": partial(turned, most=180),
    "10% off one side": trimmed_on_one_side,
    "10% off each axis, off centre": partial(trimmed_on_each_axis, share=0.1),
    "10% off every side": trimmed_on_every_side,
    "20% off each axis, off centre": partial(trimmed_on_each_axis, share=0.2),
    "re-saved at quality 75": resaved,
    "drawn on": drawn_on,
    "resized by ½ to 2": resized,
    "stretched to a square": stretched,
    "mirrored, re-saved": in_turn(mirrored, resaved),
    "quarter turn, trimmed, re-saved": in_turn(quarter_turned, trimmed_on_every_side, resaved),
    "drawn on, re-saved": in_turn(drawn_on, resaved),
    "letterboxed, re-saved": in_turn(partial(letterboxed, colour="black"), resaved),
    "re-saved at quality 50": partial(resaved, quality=50),
    "turned, trimmed, drawn on, re-saved": in_turn(partial(turned, most=180), trimmed_on_one_side, drawn_on, resaved),
}
SURROUNDINGS: dict[str, Change] = {
    "unchanged": unchanged,
    "letterboxed in black": partial(letterboxed, colour="black"),
    "letterboxed in white, re-saved": in_turn(partial(letterboxed, colour="white"), resaved),
    "letterboxed in grey": partial(letterboxed, colour="gray"),
    "padded with black": partial(padded, mode="constant"),
    "padded with its edge": partial(padded, mode="edge"),
    "framed": framed,
    "round field": round_field,
    "round field in white, re-saved": in_turn(partial(round_field, colour="white"), resaved),
    "round field with a soft rim and noise": in_turn(partial(round_field, colour="#101010", softness=3), noisy),
    "caption and logo": captioned,
    "letterboxed, caption and logo": in_turn(partial(letterboxed, colour="black"), captioned),
}
