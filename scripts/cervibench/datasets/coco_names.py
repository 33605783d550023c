"""Which entry an image of a COCO file is. None is matched on a guess."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from cervibench.datasets.listing import Entry
from cervibench.datasets.spelling import plain

UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}(-|__)")  # Label Studio puts it before each file's name


class Matched(NamedTuple):
    entries: dict[str, Entry]  # by the id of each annotated image that is in the data set
    problems: list[str]


class Candidate(NamedTuple):
    agreeing: int  # how many folders the two paths share at their ends
    conflicting: bool  # both paths have folders, and the last ones differ
    position: int  # among the entries


def is_upload(file_name: str) -> bool:
    return bool(UPLOAD_PREFIX.match(_parts(unquote(file_name))[0]))


def match_images(file_names: Mapping[str, str], annotated: Collection[str], entries: Sequence[Entry]) -> Matched:
    """An image and an entry match if each is the other's best by the end of its path.

    Where the export keeps the data set's folders, or a name stands in it twice, an image in another folder is another
    image.
    """
    finder = _Finder(entries)
    candidates = {key: finder.candidates(name) for key, name in file_names.items()}
    keeps_folders = any(each.agreeing for found in candidates.values() for each in found)
    counts = Counter(_parts(name)[0] for name in set(file_names.values()))

    claims, problems = defaultdict(list), []
    for key, found in candidates.items():
        folders_count = keeps_folders or counts[_parts(file_names[key])[0]] > 1
        possible = [each for each in found if not (each.conflicting and folders_count)]
        most = max((each.agreeing for each in possible), default=0)
        best = [each.position for each in possible if each.agreeing == most]
        if len(best) == 1:
            claims[best[0]].append((most, key))
        elif best and key in annotated:
            problems.append(f"{file_names[key]} could be {entries[best[0]].path} or {entries[best[1]].path}")

    matched = {}
    for position, claimants in claims.items():
        keys = [key for agreeing, key in claimants if agreeing == max(claimants)[0]]
        if len(keys) > 1 and any(key in annotated for key in keys):
            one, other = (file_names[key] for key in keys[:2])
            problems.append(f"both {one} and {other} could be {entries[position].path}; keep one of them")
        elif keys[0] in annotated:
            matched[keys[0]] = entries[position]
    return Matched(matched, problems)


class _Finder:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._paths = [_parts(entry.path) for entry in entries]
        self._by_name, self._by_upload_name = defaultdict(list), defaultdict(list)
        self._by_folder_and_name = defaultdict(list)
        for position, (name, *folders) in enumerate(self._paths):
            self._by_name[name].append(position)
            self._by_name[Path(name).stem].append(position)
            self._by_upload_name[_as_uploaded(name)].append(position)
            self._by_folder_and_name[name, *folders[:1]].append(position)

    def candidates(self, file_name: str) -> list[Candidate]:
        for name, *folders in (_parts(file_name), _parts(unquote(file_name))):
            # The first lookup keeps this linear where every patient's folder holds the same names.
            positions = self._by_folder_and_name.get((name, *folders[:1])) if folders else None
            if positions := positions or self._by_name.get(name):
                return [self._candidate(folders, position) for position in positions]

        # An upload's folders are Label Studio's own.
        uploaded = self._by_upload_name.get(_as_uploaded(UPLOAD_PREFIX.sub("", name)), [])
        return [self._candidate([] if UPLOAD_PREFIX.match(name) else folders, position) for position in uploaded]

    def _candidate(self, folders: list[str], position: int) -> Candidate:
        same = [one == other for one, other in zip(folders, self._paths[position][1:])]
        agreeing = [*same, False].index(False)
        return Candidate(agreeing, bool(same) and not agreeing, position)


def _parts(path: str) -> list[str]:
    """A path's names, last first. Label Studio serves local files as …?d=PATH."""
    names = [name for name in re.split(r"[\\/]|\?d=", plain(path)) if name not in ("", ".", "..")]
    return names[::-1] or [""]


def _as_uploaded(name: str) -> str:
    """Django's rule for an uploaded file's name."""
    return re.sub(r"[^-\w.]", "", name.replace(" ", "_"))
