"""A folder per class, with an optional pattern that takes the patient from the path."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cervibench.datasets.listing import MAX_ROWS, Entry, Listing, label_tasks, pictures_under
from cervibench.datasets.source import Source
from cervibench.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Folders(Source):
    kind = "folder"
    positive: tuple[str | int, ...] | None = None
    patient_pattern: str | None = None

    def read(self) -> Listing:
        listing = _read(self.folder, self.patient_pattern)
        label_tasks(listing, self.positive)
        return listing


def _read(root: Path, patient_pattern: str | None) -> Listing:
    """The patient is the pattern's first group, or else its whole match, in the path below `root`."""
    try:
        pattern = re.compile(patient_pattern, re.IGNORECASE) if patient_pattern else None
    except re.error as error:
        raise InputError(f"patient_pattern is not a regular expression: {error}") from error
    paths = list(islice(pictures_under(root), MAX_ROWS + 1))
    if len(paths) > MAX_ROWS:
        raise InputError(f"{root}: has more pictures than the limit of {MAX_ROWS:,}")
    listing = Listing()
    for path in paths:
        relative = path.relative_to(root)
        match = pattern.search(relative.as_posix()) if pattern else None
        patient = match[min(1, len(match.groups()))] if match else None
        if len(relative.parts) == 1:
            listing.problems.append(f"{path}: is not in a class's folder")
            continue
        if pattern and not patient:
            listing.problems.append(f"{path}: patient_pattern finds no patient in {relative.as_posix()}")
        listing.entries.append(Entry(str(path), relative.parts[0], patient, ""))
    return listing
