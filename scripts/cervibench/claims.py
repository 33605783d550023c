"""The list of the files that a job writes besides its rule's outputs. Only a listed file is replaced or deleted."""

import json
import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from cervibench.atomic import write_json
from cervibench.errors import InputError

OVERLAY_CLAIMS = ".cervibench-overlays.json"  # in each folder of overlays that `predict` writes
SHOWN = 10


class Claimed(NamedTuple):
    """Paths below the folder that the list is for. `former` are those of earlier runs, which wait to be deleted."""

    files: list[str]
    former: list[str]


def read_claims(path: Path) -> Claimed | None:
    """Empty lists if there is no such file, and None if it is damaged."""
    try:
        content = json.loads(path.read_bytes())
        return Claimed(content["files"], content["former"])
    except FileNotFoundError:
        return Claimed([], [])
    except ValueError, KeyError, TypeError:
        return None


def write_claims(path: Path, claimed: Claimed) -> None:
    write_json(path, claimed._asdict())


def all_claimed(lists: Iterable[Path]) -> set[str]:
    return {name for claimed in map(read_claims, lists) if claimed for name in claimed.files + claimed.former}


def refuse_strangers(paths: Collection[str | Path]) -> None:
    if paths:
        heading = f"{len(paths)} file(s) that cervibench did not write stand where its outputs go:"
        advice = "Move them, or send the outputs elsewhere."
        raise InputError("\n  ".join([heading, *sorted(map(str, paths))[:SHOWN]]) + f"\n{advice}")


class Claims:
    """A file is claimed before it is written, so the list is complete even after a kill.

    A file on one of the `related` lists is ours too: it may pass from one job to another.
    """

    def __init__(self, folder: Path, path: Path, related: Iterable[Path] = ()) -> None:
        self._folder, self._path, self._related = folder, path, list(related)
        earlier = read_claims(path)
        self._damaged = earlier is None
        self._ours = {*earlier.files, *earlier.former} if earlier else set()
        self._files: set[str] = set()

    def add(self, paths: Iterable[Path]) -> None:
        names = self._names(paths)
        strangers = {name for name in names - self._ours if os.path.lexists(self._folder / name)}
        if strangers and not self._damaged:
            refuse_strangers([self._folder / name for name in strangers - all_claimed(self._related)])
        self._files |= names
        self._ours |= names
        self.save()

    def release(self, paths: Iterable[Path]) -> None:
        """Give up files that turn out not to be needed."""
        self._files -= self._names(paths)
        self.save()

    def inherit(self, paths: Iterable[Path]) -> None:
        """Take files for those of an earlier run."""
        self._ours |= self._names(paths)

    def delete_former(self) -> None:
        for name in self._ours - self._files:
            delete_below(self._folder, name)
        self._ours = set(self._files)
        self.save()

    def save(self) -> None:
        if self._ours:
            write_claims(self._path, Claimed(sorted(self._files), sorted(self._ours - self._files)))
        else:
            self._path.unlink(missing_ok=True)

    def _names(self, paths: Iterable[Path]) -> set[str]:
        return {path.relative_to(self._folder).as_posix() for path in paths}


def delete_below(folder: Path, name: str) -> None:
    """Delete a listed file, and the folders that this leaves empty. No list can reach outside its own folder."""
    relative = Path(name)
    if relative.is_absolute() or ".." in relative.parts or (folder / relative).is_dir():
        return
    (folder / relative).unlink(missing_ok=True)
    for parent in (folder / parent for parent in relative.parents[:-1]):
        if not parent.is_dir():
            continue
        with os.scandir(parent) as entries:
            if parent.is_symlink() or any(entry.name != ".snakemake_timestamp" for entry in entries):
                return
        (parent / ".snakemake_timestamp").unlink(missing_ok=True)
        parent.rmdir()
