"""What every reader gives: entries and problems, from names and sheets alone, without opening a picture."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cervibench.claims import OVERLAY_CLAIMS, all_claimed
from cervibench.digest import digest
from cervibench.paths import FOLDERS_WITH_PICTURES, has_been_run_in
from cervibench.specs import Protocol

MAX_ROWS = 200_000
SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".gif")


Colour = tuple[int, int, int]


@dataclass(frozen=True)
class MaskColours:
    """A mask that is painted in two exact colours."""

    region: Colour
    cytoplasm: Colour


@dataclass(frozen=True)
class Strokes:
    """A transparent overlay on which the region is outlined in this colour."""

    colour: Colour


@dataclass
class Entry:
    """One image. Boxes are (x, y, width, height) and polygons (x, y, x, y, …), in pixels of the upright picture."""

    path: str
    label: str
    patient: str | None
    where: str  # the file and row that a message should name
    image: str = ""
    mask: str | None = None
    mask_style: MaskColours | Strokes | None = None  # by default, all that is neither black nor transparent
    boxes: list[list[float]] = field(default_factory=list)
    polygons: list[list[float]] = field(default_factory=list)
    frame: list[int] | None = None  # the (width, height) that the boxes and polygons were drawn on, if stated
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


def is_clutter(name: str) -> bool:
    """What operating systems and archivers leave behind."""
    return name.startswith(".") or name == "__MACOSX"


def pictures_under(folder: Path) -> Iterator[Path]:
    """Picture files at any depth, in a fixed order. Those that a run or `predict` has written are left out."""
    for parent, folders, files in os.walk(folder, followlinks=True):
        outputs = FOLDERS_WITH_PICTURES if folders and has_been_run_in(Path(parent)) else ()
        folders[:] = sorted(name for name in folders if not is_clutter(name) and name not in outputs)

        overlays = all_claimed([Path(parent, OVERLAY_CLAIMS)]) if OVERLAY_CLAIMS in files else set()
        for name in sorted(set(files) - overlays):
            if name.lower().endswith(SUFFIXES) and not is_clutter(name):
                yield Path(parent, name)


def plain(text: str) -> str:
    """Text without letter case or stray spaces, for comparing."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


def spellings(texts: Iterable[str], preferred: Iterable[str] = ()) -> dict[str, str]:
    """Map texts that differ only in case and spacing to one spelling: the `preferred` one, or else the commonest."""
    counts = Counter(texts)
    rising = [*sorted(counts, key=lambda text: (counts[text], text)), *preferred]
    chosen = {plain(text): " ".join(text.split()) for text in rising}
    return {text: chosen[plain(text)] for text in counts}


def name_images(entries: list[Entry], root: Path) -> None:
    """Give each entry an id that is safe in any path: the file's stem, with a digest where that is unsafe or shared."""
    stems = [Path(entry.path).stem for entry in entries]
    counts = Counter(map(str.casefold, stems))
    for entry, stem in zip(entries, stems):
        safe = re.sub(r"[^A-Za-z0-9_.-]+", "_", stem)[:80].strip("_.-") or "image"
        unique = safe == stem and counts[stem.casefold()] == 1
        entry.image = entry.image or (safe if unique else f"{safe}-{digest(os.path.relpath(entry.path, root))[:10]}")


def label_tasks(listing: Listing, positive: Iterable[str | int] | None) -> None:
    """Unify the spellings, then set the task `binary` from `positive` and the task `grade` from the labels."""
    entries = listing.entries
    labels = spellings((entry.label for entry in entries), map(str, positive or []))
    patients = spellings(entry.patient for entry in entries if entry.patient)
    classes = sorted(set(labels.values()) - {""}, key=plain)
    wanted = {plain(str(label)) for label in positive or []}
    if entries and (unknown := wanted - set(map(plain, classes))):
        listing.problems.append(f"`positive` names {sorted(unknown)}, but the labels are {classes}")
    diseased = [label for label in classes if plain(label) in wanted]
    if diseased:
        two = sorted(classes, key=diseased.__contains__) if len(classes) == 2 else ["negative", "positive"]
        listing.tasks["binary"] = two if len(diseased) < len(classes) else ["negative", "positive"]
        listing.screening.append("binary")
    if len(classes) > 2 or not diseased:
        listing.tasks["grade"] = classes
    for entry in entries:
        entry.label, entry.patient = labels[entry.label], patients.get(entry.patient or "")
        for task, names in listing.tasks.items():
            entry.targets[task] = entry.label if task == "grade" else names[entry.label in diseased]
