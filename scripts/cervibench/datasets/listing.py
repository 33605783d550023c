"""What every reader gives: entries and problems, from names and sheets alone, without opening a picture."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cervibench.plan.code import digest

MAX_ROWS = 200_000
SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".gif")


@dataclass
class Entry:
    """One image. Boxes are (x, y, width, height) and polygons (x, y, x, y, …), in pixels of the upright picture."""

    path: str
    label: str
    patient: str | None
    where: str  # the file and row that a message should name
    image: str = ""
    mask: str | None = None
    mask_kind: str = "plain"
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
    study_tasks: dict[str, str] = field(default_factory=dict)  # a study's task, where it is not the usual one
    own_data_of: list[str] = field(default_factory=list)  # the studies whose paper used this data
    marks: list[str] = field(default_factory=list)  # named on every table and figure
    remarks: list[str] = field(default_factory=list)  # for the report's data checks


def is_clutter(name: str) -> bool:
    """What operating systems and archivers leave behind."""
    return name.startswith(".") or name == "__MACOSX"


def pictures_under(folder: Path) -> Iterator[Path]:
    """Picture files at any depth, in a fixed order."""
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        names = (name for name in sorted(files) if name.lower().endswith(SUFFIXES) and not is_clutter(name))
        yield from (Path(parent, name) for name in names)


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


def label_tasks(listing: Listing, positive: list[Any] | None) -> None:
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
