"""What every reader gives: entries and problems, from names and sheets alone, without opening a picture."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from cervibench.datasets.spelling import plain
from cervibench.digest import digest
from cervibench.picture_files import DEPTHS
from cervibench.settings import MaskValue
from cervibench.specs import Column, Protocol

MAX_ROWS = 200_000
Colour = tuple[int, int, int]


@dataclass(frozen=True)
class MaskValues:
    """Which of a mask's values, or of a COCO file's categories, are what. Without `region`, all but the ground is."""

    region: tuple[MaskValue, ...] = ()
    cytoplasm: tuple[MaskValue, ...] = ()
    ground: tuple[MaskValue, ...] = ()

    def role_of_category(self, key: str, name: str) -> str:
        for role, values in vars(self).items():
            each = [part for value in values for part in (value if isinstance(value, tuple) else [value])]
            if {plain(str(value)) for value in each} & {key, plain(name)}:
                return role
        return "ground" if self.region else "region"


@dataclass(frozen=True)
class Conventions:
    """How a data set's files are to be read, where a file does not say so itself."""

    mask_values: MaskValues | None = None
    grounds: tuple[str, ...] = ()  # of its masks
    depths: tuple[int, ...] = DEPTHS  # the bits that its 16-bit pictures may use


class Runs(NamedTuple):
    """A mask as COCO's run lengths, which may be packed into text."""

    width: int
    height: int
    counts: str | tuple[int, ...]


class Shape(NamedTuple):
    outline: tuple[float, ...] | Runs  # a polygon is (x, y, x, y, …)
    cytoplasm: bool = False


@dataclass
class Entry:
    """One image. Boxes are (x, y, width, height). They and the shapes are in pixels of the upright picture."""

    path: str
    label: str
    patient: str | None
    where: str  # the file and row that a message should name
    image: str = ""
    mask: str | None = None
    strokes: Colour | None = None  # the mask is a transparent overlay, with the region outlined in this colour
    boxes: list[list[float]] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    frame: list[int] | None = None  # the (width, height) that the boxes and shapes were drawn on, if stated
    frame_ignores_turn: bool = False  # the tool showed the picture upright, but states its stored size
    targets: dict[str, str] = field(default_factory=dict)  # its class in each task that it takes part in
    known: dict[str, Any] = field(default_factory=dict)  # further columns of samples.csv


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    tasks: dict[str, list[str]] = field(default_factory=dict)  # each task's classes
    screening: list[str] = field(default_factory=list)  # the tasks whose classes are [healthy, diseased]
    protocols: list[Protocol] = field(default_factory=list)  # further ones, each on a column of `Entry.known`
    full_width: int | None = None  # of the pictures as they were published, where smaller copies go round
    marks: list[str] = field(default_factory=list)  # named on every table and figure
    remarks: list[str] = field(default_factory=list)  # for the report's data checks
    mask_values: MaskValues | None = None
    found_by_name: bool = False  # nobody has listed the pictures, so a mask may be among them
    columns: dict[str, str] = field(default_factory=dict)  # a sheet's headings, by what they hold
    unused_columns: list[str] = field(default_factory=list)
    clinical: tuple[Column, ...] = ()
    subgroups: tuple[Column, ...] = ()
    site: Column | None = None
    unselected: list[tuple[str, str, int]] = field(default_factory=list)  # by `where`: heading, value, rows
    left_out: list[tuple[str, str]] = field(default_factory=list)  # files, each with the reason


def name_images(entries: list[Entry], root: Path) -> None:
    """Give each entry an id that is safe in any path: the file's stem, with a digest where that is unsafe or shared."""
    stems = [Path(entry.path).stem for entry in entries]
    counts = Counter(map(str.casefold, stems))
    for entry, stem in zip(entries, stems):
        safe = re.sub(r"[^A-Za-z0-9_.-]+", "_", stem)[:80].strip("_.-") or "image"
        unique = safe == stem and counts[stem.casefold()] == 1
        entry.image = entry.image or (safe if unique else f"{safe}-{digest(os.path.relpath(entry.path, root))[:10]}")
