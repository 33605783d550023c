"""A sample sheet: columns for the image and label, and optionally the patient, a mask and a box."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from cervibench.datasets.grid import Table, number, read_table
from cervibench.datasets.labels import label_tasks
from cervibench.datasets.listing import Entry, Listing
from cervibench.datasets.own.headings import BOX, as_setting, columns_in_use, likely_columns
from cervibench.datasets.own.locating import Locator
from cervibench.datasets.patients import unify_patients
from cervibench.datasets.selection import Where, selected
from cervibench.datasets.source import Source, files_in
from cervibench.datasets.spelling import id_key, label_key, plain
from cervibench.datasets.walking import files_under, real_paths
from cervibench.errors import InputError
from cervibench.picture_files import SUFFIXES, is_clutter
from cervibench.settings import Label

Chosen = Mapping[str, str | None]  # the setting `columns`


@dataclass(frozen=True, kw_only=True)
class Sheet(Source):
    kind = "samples"
    positive: tuple[Label, ...] | None = None
    negative: tuple[Label, ...] | None = None
    columns: tuple[tuple[str, str | None], ...] = ()

    def read(self) -> Listing:
        listing = read_sheet(Path(self.location), dict(self.columns), self.where, self.uses.headings())
        unify_patients(listing)
        label_tasks(listing, self.positive, self.negative)
        if not self.where:
            _note_unlisted_pictures(listing)
        return listing

    @property
    def folder(self) -> Path:
        return Path(self.location).parent


def read_sheet(path: Path, chosen: Chosen, where: Where = (), further: Collection[str] = ()) -> Listing:
    """No likely column is passed over in silence, and none is used on a guess. The `further` ones are in use too."""
    chosen = {role: heading and plain(heading) for role, heading in chosen.items()}
    required = [chosen.get(role) or role for role in ("image", "label")]
    table = read_table(path, required)
    used = columns_in_use(table.headings, chosen)

    absent = {role: heading for role, heading in used.items() if heading not in table.headings}
    settled = {role: heading for role, heading in chosen.items() if role not in absent}
    free = [heading for heading in table.headings if heading not in further]
    likely = likely_columns(free, table.cells, settled)
    if lacking := [
        role for role in dict.fromkeys(["image", "label", *absent, *likely]) if role not in used.keys() - absent
    ]:
        setting = as_setting(settled | {role: likely.get(role, "HEADING") for role in lacking})
        optional = "".join(f" (or `{role}: null` if there is none)" for role in ("patient", "mask") if role in lacking)
        raise InputError(
            f"{path}: has no column called {' or '.join(absent.get(role, role) for role in lacking)}; its headings are "
            f"{', '.join(table.headings)}. Say which is which, under the data set: `{setting}`{optional}"
        )
    return _listing(table, used, where, further)


def read_sheet_of_new_images(
    path: Path, as_in_training: Mapping[str, str], chosen: Mapping[str, str], further: Collection[str]
) -> Listing:
    """For `predict`. A column is the `chosen` one, else as in training, else under its own name, else a likely one.

    Labels and patients may be lacking. No label is taken on a guess, since a sheet may hold several diagnoses.
    """
    table = read_table(path, ["image"])
    likely = {
        role: heading for role, heading in likely_columns(table.headings, table.cells, {}).items() if role != "label"
    }
    known = {role: heading for role, heading in as_in_training.items() if heading in table.headings}
    used = likely | columns_in_use(table.headings, known | dict(chosen))
    if "image" not in used:
        raise InputError(f"{path}: has no column called image; its headings are {', '.join(table.headings)}")
    if lacking := [heading for heading in (*further, *used.values()) if heading not in table.headings]:
        raise InputError(f"{path}: has no column called {lacking[0]}; its headings are {', '.join(table.headings)}")

    label, patient = used.pop("label", ""), used.pop("patient", "")
    listing = _listing(table, used, further=further)
    for entry in listing.entries:
        entry.label, entry.patient = entry.known.get(label, ""), entry.known.get(patient)
    listing.columns |= {role: heading for role, heading in (("label", label), ("patient", patient)) if heading}
    return listing


def _listing(table: Table, used: Mapping[str, str], where: Where = (), further: Collection[str] = ()) -> Listing:
    """An image may have several rows, one per box, if they agree on all else that is used."""
    in_use = [*used.values(), *dict(where)]
    table.refuse_repeated([*in_use, *further])
    listing = Listing(columns=dict(used), unused_columns=[name for name in table.headings if name not in in_use])
    all_cells = dict(compress(table.rows, selected(table.cells, where, listing)))
    rows = {number: {role: cells[heading] for role, heading in used.items()} for number, cells in all_cells.items()}
    said_elsewhere = [role for role in ("image", "label", "patient") if used.get(role) == role and role not in further]
    images = Locator(table.path.parent, (row["image"] for row in rows.values()))
    masks = Locator(table.path.parent, (row.get("mask", "") for row in rows.values()), masks=True)
    commas = any("," in row.get(column, "") for row in rows.values() for column in BOX)

    real_path, entries = real_paths(), dict[str, Entry]()
    for row_number, row in rows.items():
        place = f"{table.path}, row {row_number}"
        *folders, name = re.split(r"[\\/]", row["image"])
        if is_clutter(name) or "__MACOSX" in folders:
            continue
        listing.problems += [
            f"{place}: the {role} is blank" for role in ("image", "label", "patient") if row.get(role) == ""
        ]
        if not row["image"]:
            continue
        try:
            entry = Entry(images.locate(row["image"]), row.get("label", ""), row.get("patient"), place)
            entry.mask = masks.locate(row["mask"]) if _is_filled(row.get("mask")) else None
            entry.known = {name: cell for name, cell in all_cells[row_number].items() if name not in said_elsewhere}
            first = entries.setdefault(real_path(entry.path), entry)
            if first is not entry:
                _join(first, entry, further)
            if any(_is_filled(row.get(column)) for column in BOX):
                first.boxes.append(_box(row, commas))
        except ValueError as error:
            listing.problems.append(f"{place}: {error}")
    listing.entries = list(entries.values())
    return listing


def _is_filled(cell: str | None) -> bool:
    """R and pandas write these where an image has no mask or box."""
    return plain(cell or "") not in ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")


def _join(first: Entry, again: Entry, further: Collection[str]) -> None:
    keys: dict[str, Callable[[str], str]] = {"label": label_key, "patient": id_key, "mask": str}
    for role, key in keys.items():
        old, new = getattr(first, role), getattr(again, role)
        if old and new and key(old) != key(new):
            raise InputError(f"{Path(again.path).name} has the {role} {new}, but {old} in {first.where}")
    first.mask = first.mask or again.mask

    for heading, new in again.known.items():
        old = first.known[heading]
        if not old:
            first.known[heading] = new
        elif new and label_key(old) != label_key(new):
            if heading in further:
                raise InputError(f"{Path(again.path).name} has the {heading} {new}, but {old} in {first.where}")
            first.known[heading] = f"{old}; {new}"


def _box(row: Mapping[str, str], commas: bool) -> list[float]:
    """`commas` says whether any box in the sheet has a comma, which makes a point a likely mark of thousands."""
    cells = [row.get(column, "") for column in BOX]
    for cell in cells if commas else cells[2:]:
        if re.fullmatch(r"[1-9][.,]\d{3}", cell):
            raise InputError(
                f"{cell} could be a fraction or thousands; write pixels as whole numbers without a separator"
            )
    with suppress(ValueError):
        box = list(map(number, cells))
        if all(map(math.isfinite, box)) and min(box[2:]) > 0:
            return box
    raise InputError(f"a box needs x, y and a positive width and height, not {cells}")


def _note_unlisted_pictures(listing: Listing) -> None:
    """Those in the folders of the listed ones."""
    listed = set(files_in(listing))
    for folder in sorted({Path(entry.path).parent for entry in listing.entries}):
        pictures = (str(file) for file in files_under(folder, deep=False) if file.name.lower().endswith(SUFFIXES))
        listing.left_out += [(picture, "not in the sheet") for picture in pictures if picture not in listed]
