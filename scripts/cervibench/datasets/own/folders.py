"""A folder per class, with an optional pattern that takes the patient from the path."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cervibench.datasets.labels import label_tasks
from cervibench.datasets.listing import MAX_ROWS, Entry, Listing
from cervibench.datasets.own.mask_names import pair_masks
from cervibench.datasets.patients import unify_patients
from cervibench.datasets.selection import select_entries
from cervibench.datasets.source import Source
from cervibench.datasets.spelling import plain
from cervibench.datasets.walking import files_under, real_paths
from cervibench.errors import InputError
from cervibench.picture_files import is_picture
from cervibench.settings import Label

SPLIT = re.compile(r"(train|training|val|valid|validation|dev|test|testing|holdout)([ _-]?(set|data|images|\d+))?")


@dataclass(frozen=True, kw_only=True)
class Folders(Source):
    kind = "folder"
    positive: tuple[Label, ...] | None = None
    negative: tuple[Label, ...] | None = None
    patient_pattern: str | None = None

    def read(self) -> Listing:
        listing = read_folders(self.folder)
        select_entries(listing, self.where)
        if self.patient_pattern:
            _find_patients(listing, self.folder, self.patient_pattern)
        label_tasks(listing, self.positive, self.negative)
        return listing


def read_folders(root: Path) -> Listing:
    """A picture's class is the first folder of its path that is neither a split's nor common to all the pictures."""
    listing = Listing(found_by_name=True)
    pairing = pair_masks([path.relative_to(root) for path in _pictures(root, listing)])
    listing.left_out += [(str(root / mask), "a mask of no picture, or of several") for mask in pairing.unmatched]
    common = _common_folders(list(pairing.masks))

    real_path, first_reached = real_paths(), dict[str, Entry]()
    for relative, masks in pairing.masks.items():
        path, folders = root / relative, relative.parent.parts
        splits = [name for name in folders if SPLIT.fullmatch(plain(name))]
        classes = [name for name in folders if name not in splits][common:]
        if not classes:
            listing.problems.append(f"{path}: is not in a class's folder")
            continue
        if len(masks) > 1:
            listing.problems.append(f"{path}: has the masks {masks[0]} and {masks[1]}; keep one, or use a sheet")

        entry = Entry(str(path), classes[0], None, "", mask=str(root / masks[0]) if masks else None)
        entry.known = {"split": plain(splits[0])} if splits else {}
        first = first_reached.setdefault(real_path(path), entry)
        if first is entry:
            listing.entries.append(entry)
        elif plain(first.label) == plain(entry.label):
            listing.left_out.append((str(path), f"the same file as {first.path}"))
        else:
            listing.problems.append(f"{path}: is the same file as {first.path}, which is in another class")
    return listing


def _pictures(root: Path, listing: Listing) -> list[Path]:
    """A link to a file that is itself below `root` is left out."""
    files = list(islice(files_under(root), 3 * MAX_ROWS))
    pictures = dict.fromkeys(filter(is_picture, files))
    if len(pictures) > MAX_ROWS or len(files) == 3 * MAX_ROWS:
        raise InputError(f"{root}: has more pictures than the limit of {MAX_ROWS:,}")
    listing.left_out += [(str(file), "not a picture of a kind that is read") for file in files if file not in pictures]

    real_path, real_root = real_paths(), root.resolve()
    unlinked = {str(real_root / path.relative_to(root)): path for path in pictures}
    targets = {path: unlinked.get(real_path(path), path) for path in pictures}
    listing.left_out += [(str(path), f"a link to {target}") for path, target in targets.items() if target != path]
    return [path for path, target in targets.items() if target == path]


def _common_folders(paths: Sequence[Path]) -> int:
    """How many folders stand above all the classes, such as the one that an archive unpacks into."""
    places = {tuple(name for name in path.parent.parts if not SPLIT.fullmatch(plain(name))) for path in paths}
    levels = list(zip(*places))
    return next((depth for depth, names in enumerate(levels) if len(set(names)) > 1), 0)


def _find_patients(listing: Listing, root: Path, patient_pattern: str) -> None:
    """The patient is the pattern's first group, or else its whole match, in the path below `root`."""
    try:
        pattern = re.compile(patient_pattern, re.IGNORECASE)
    except re.error as error:
        raise InputError(f"patient_pattern is not a regular expression: {error}") from error
    for entry in listing.entries:
        relative = Path(entry.path).relative_to(root).as_posix()
        match = pattern.search(relative)
        entry.patient = match[min(1, len(match.groups()))] if match else None
        if not entry.patient:
            listing.problems.append(f"{entry.path}: patient_pattern finds no patient in {relative}")
    unify_patients(listing)
