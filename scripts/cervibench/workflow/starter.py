"""`cervibench init --from`: settings that fit a sheet or a folder."""

import json
from collections.abc import Iterator
from pathlib import Path

from cervibench.datasets.grid import SHEETS, read_table
from cervibench.datasets.listing import Listing
from cervibench.datasets.own.folders import read_folders
from cervibench.datasets.own.guessing import guess_classes, guess_modality, guess_patient_pattern
from cervibench.datasets.own.headings import as_setting, likely_columns
from cervibench.datasets.own.iarc import IMAGES_WORKBOOK
from cervibench.datasets.own.sheet import read_sheet
from cervibench.errors import InputError

HEAD = """\
# Settings for your own data. Read the guesses, then see what they give: cervibench check --configfile THIS_FILE
# Paths count from the folder in which you run that.

datasets:
  mine:
"""


def settings_for(data: Path) -> str:
    """YAML, with a comment at each guess."""
    if not data.exists():
        raise InputError(f"{data}: does not exist")
    if (data / IMAGES_WORKBOOK).is_file():
        lines = [f"iarc: {_quoted(data)}"]
    else:
        lines = list(_of_folder(data) if data.is_dir() else _of_sheet(data))
    return HEAD + "".join(f"    {line}\n" for line in lines) + "\nresults_dir: results\n"


def _of_sheet(path: Path) -> Iterator[str]:
    table = read_table(path, ["image", "label"])
    columns = likely_columns(table.headings, table.cells, {})
    taken = {*columns.values(), "image", "patient", "mask"}
    if "label" not in (*table.headings, *columns):
        few = [
            name for name in table.headings if name not in taken and 1 < len({row[name] for row in table.cells}) <= 10
        ]
        columns |= {"label": few[0]} if len(few) == 1 else {}

    listing = read_sheet(path, columns)
    yield f"samples: {_quoted(path)}"
    if columns:
        yield f"{as_setting(columns)} # guessed from the headings"
    if "patient" not in listing.columns:
        yield "# No column seems to hold the patient; name it in `columns`, or scores may be too high."
    yield from _of_entries(listing, path.parent)


def _of_folder(root: Path) -> Iterator[str]:
    listing = read_folders(root)
    sheets = [file for file in sorted(root.iterdir()) if file.suffix.lower() in SHEETS and file.suffix != ".txt"]
    if len({entry.label for entry in listing.entries}) < 2:
        if len(sheets) != 1:
            raise InputError(f"{root}: holds neither a folder of pictures for each class nor exactly one sheet")
        yield from _of_sheet(sheets[0])
        return

    yield f"folder: {_quoted(root)}"
    yield from (f"# If {_quoted(sheet)} lists the patients, start from that instead." for sheet in sheets)
    if pattern := guess_patient_pattern(listing.entries, root):
        yield f"patient_pattern: '{pattern}' # guessed: its first group is the patient in each picture's path"
    else:
        yield "# Without patient ids, scores may be too high. This pattern reads p017 from high/p017_left.jpg:"
        yield "# patient_pattern: '([^/_]+)_[^/]*$'"
    yield from _of_entries(listing, root)


def _of_entries(listing: Listing, folder: Path) -> Iterator[str]:
    if not listing.entries:
        raise InputError(f"{folder}: no pictures were found")
    splits = {entry.known.get("split", "").lower() for entry in listing.entries}
    tests = sorted(name for name in splits if name.startswith(("test", "holdout")))
    if tests and len(splits) > len(tests):
        yield f"holdout: {{column: split, test: {_quoted(tests)}}} # a fixed test set, which no other protocol sees"
    if listing.unused_columns:
        yield f"# `clinical`, `subgroups`, `site` and `where` can name these columns: {_quoted(listing.unused_columns)}"
    yield f"modality: {guess_modality(listing.entries)} # guessed from the colours; colposcopy or cytology"

    diseased, healthy, rest = guess_classes(listing.entries)
    if diseased and healthy and not rest:
        yield f"positive: {_quoted(diseased)} # guessed from the labels"
        yield f"negative: {_quoted(healthy)}"
    else:
        unsorted = rest or diseased or healthy
        yield f"# Most studies need to know which labels count as disease. Sort these: {_quoted(unsorted)}"
        yield f"# positive: {_quoted(diseased)}"
        yield f"# negative: {_quoted(healthy)}"

    for file in sorted(folder.glob("*.json")):
        if b'"annotations"' in file.read_bytes():
            yield f"# coco: {_quoted(file)} # if this holds the boxes or outlines"


def _quoted(value: Path | list[str]) -> str:
    """JSON is YAML too, and keeps a label such as `no` or `007` a text."""
    return json.dumps(value, default=str, ensure_ascii=False)
