"""Telling masks from pictures by their paths."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cervibench.datasets.spelling import plain

WORDS = "masks?|seg|segs|segmentations?|gt|ground[ _-]?truth|annotations?|labels?"
MASK_FOLDER = re.compile(
    rf"((train|val|test)\w*?[ _-])?({WORDS})|\w+[ _-]masks?|(masks?|segmentations?)[ _-]\w+|segmentationclass"
)
PICTURE_FOLDER = re.compile(r"(\w+[ _-])?(images?|imgs?|pictures?|photos?|jpegimages)")
MASK_NAME = re.compile(r"(.+?)[ _.-]?(?:mask|segmentation)|(?:mask|seg|gt)[ _.-](.+)")
# These mark a mask only beside a picture of the rest of the name.
MASK_ENDING = re.compile(rf"(.+?)[ _.-]+(?:{WORDS}|d|roi|nuc|nucleus|lesion)")


class Pairing(NamedTuple):
    masks: dict[Path, list[Path]]  # by picture; every picture is there
    unmatched: list[Path]  # masks that belong to no picture, or could belong to several


def pair_masks(paths: Sequence[Path]) -> Pairing:
    """A mask has its picture's name, with a mark such as `_mask` or in a folder such as `masks`."""
    stems = {(path.parent, plain(path.stem)) for path in paths}
    wanted = {path: stem for path in paths if (stem := _stem_of_picture(path, stems))}
    masks: dict[Path, list[Path]] = {path: [] for path in paths if path not in wanted}
    by_place, by_stem = defaultdict(list), defaultdict(list)
    for picture in masks:
        by_place[_place(picture), plain(picture.stem)].append(picture)
        by_stem[plain(picture.stem)].append(picture)

    unmatched = []
    for mask, stem in wanted.items():
        # A folder of masks may be flat where the pictures are in their classes' folders.
        place = _place(mask)
        above = [picture for picture in by_stem[stem] if _place(picture)[: len(place)] == place]
        owners = by_place[place, stem] or above
        if len(owners) == 1:
            masks[owners[0]].append(mask)
        else:
            unmatched.append(mask)
    return Pairing(masks, unmatched)


def _stem_of_picture(path: Path, stems: set[tuple[Path, str]]) -> str | None:
    """None unless the path is a mask's."""
    stem = plain(path.stem)
    in_mask_folder = any(MASK_FOLDER.fullmatch(plain(folder)) for folder in path.parent.parts)
    if named := MASK_NAME.fullmatch(stem):
        return named[1] or named[2]
    if (ending := MASK_ENDING.fullmatch(stem)) and (in_mask_folder or (path.parent, ending[1]) in stems):
        return ending[1]
    return stem if in_mask_folder else None


def _place(path: Path) -> tuple[str, ...]:
    folders = map(plain, path.parent.parts)
    return tuple(name for name in folders if not MASK_FOLDER.fullmatch(name) and not PICTURE_FOLDER.fullmatch(name))
