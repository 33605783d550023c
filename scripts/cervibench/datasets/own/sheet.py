"""A sample sheet: columns image and label, and optionally patient, mask, x, y, width and height."""

import difflib
import math
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cervibench.datasets.grid import number, read_rows
from cervibench.datasets.listing import Entry, Listing, is_clutter, label_tasks, plain
from cervibench.datasets.source import Source

BOX = ("x", "y", "width", "height")


@dataclass(frozen=True, kw_only=True)
class Sheet(Source):
    kind = "samples"
    positive: tuple[str | int, ...] | None = None

    def read(self) -> Listing:
        listing = read_sheet(Path(self.location))
        label_tasks(listing, self.positive)
        return listing

    @property
    def folder(self) -> Path:
        return Path(self.location).parent


def read_sheet(path: Path, labelled: bool = True) -> Listing:
    """An image may have several rows, one per box, if they agree on all else."""
    listing = Listing()
    entries: dict[str, Entry] = {}
    required, optional = (("image", "label"), ("patient",)) if labelled else (("image",), ())
    rows = read_rows(path, required, (*optional, "mask", *BOX))
    columns = list(rows[0][1]) if rows else []
    if labelled and "patient" not in columns:
        alike = [name for name in columns if "patient" in name] + difflib.get_close_matches("patient", columns, 1, 0.8)
        listing.problems += [
            f"{path}: has no column patient; rename `{name}` if it holds the ids" for name in alike[:1]
        ]
    commas = any("," in row.get(column, "") for _, row in rows for column in BOX)
    for row_number, row in rows:
        where = f"{path}, row {row_number}"
        name = row["image"].replace("\\", "/").rpartition("/")[2]
        if is_clutter(name) or name.lower() == "thumbs.db" or "__MACOSX" in row["image"]:
            continue
        blank = [column for column in ("image", "label", "patient")[: 3 if labelled else 1] if row.get(column) == ""]
        listing.problems += [f"{where}: the {column} is blank" for column in blank]
        if not row["image"]:
            continue
        mask = _beside(path, row["mask"]) if row.get("mask") else None
        entry = Entry(_beside(path, row["image"]), row.get("label", ""), row.get("patient"), where, mask=mask)
        first = entries.setdefault(entry.path, entry)
        for column in ("label", "patient", "mask"):
            old, new = getattr(first, column), getattr(entry, column)
            if old and new and plain(old) != plain(new):
                listing.problems.append(f"{where}: {row['image']} has the {column} {new}, but {old} in {first.where}")
        first.mask = first.mask or mask
        if any(row.get(column) for column in BOX):
            try:
                first.boxes.append(_box(row, commas))
            except ValueError as error:
                listing.problems.append(f"{where}: {error}")
    listing.entries = list(entries.values())
    return listing


def _beside(sheet: Path, cell: str) -> str:
    return os.path.normpath(sheet.parent / cell.replace("\\", "/"))


def _box(row: dict[str, str], commas: bool) -> list[float]:
    """`commas` says whether any box in the sheet has a comma, which makes a point a likely mark of thousands."""
    cells = [row.get(column, "") for column in BOX]
    for cell in cells if commas else cells[2:]:
        if re.fullmatch(r"[1-9][.,]\d{3}", cell):
            raise ValueError(
                f"{cell} could be a fraction or thousands; write pixels as whole numbers without a separator"
            )
    with suppress(ValueError):
        box = list(map(number, cells))
        if all(map(math.isfinite, box)) and min(box[2:]) > 0:
            return box
    raise ValueError(f"a box needs x, y and a positive width and height, not {cells}")
