"""Finding the installed fonts that have the glyphs of a user's labels."""

from contextlib import suppress
from functools import cache
from typing import NamedTuple

from matplotlib import font_manager
from matplotlib.ft2font import FaceFlags, FT2Font

USUAL = "DejaVu Sans"  # it comes with Matplotlib


class Cover(NamedTuple):
    files: dict[str, str]  # by family
    missing: frozenset[str]


def beyond_usual(text: str) -> frozenset[str]:
    font = font_manager.get_font(font_manager.findfont(USUAL))
    return frozenset(each for each in set(text) if each.isprintable() and not font.get_char_index(ord(each)))


@cache
def cover(characters: frozenset[str]) -> Cover:
    """Few fonts that have them all, if there are such."""
    files, missing = {}, characters
    offered = {file: _offer(file, characters) for file in sorted(font_manager.findSystemFonts())} if missing else {}
    while missing and offered:
        file = max(offered, key=lambda file: (len(offered[file].glyphs & missing), offered[file].plainness))
        if not offered[file].glyphs & missing:
            break
        files[offered[file].family] = file
        missing -= offered[file].glyphs
    return Cover(files, missing)


class Offer(NamedTuple):
    family: str = ""
    glyphs: frozenset[str] = frozenset()
    plainness: tuple[bool, ...] = ()


def _offer(file: str, characters: frozenset[str]) -> Offer:
    with suppress(OSError, RuntimeError):  # as Matplotlib passes over a font that it cannot read
        font = FT2Font(file)
        if FaceFlags.SCALABLE in font.face_flags:
            glyphs = frozenset(each for each in characters if font.get_char_index(ord(each)))
            plainness = (
                font.style_name in ("Regular", "Book"),
                "Sans" in font.family_name,
                "Mono" not in font.family_name,
            )
            return Offer(font.family_name, glyphs, plainness)
    return Offer()
