"""From a sheet's cell to the file that it means."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

from cervibench.datasets.listing import MAX_ROWS
from cervibench.datasets.own.mask_names import MASK_FOLDER
from cervibench.datasets.spelling import id_key, plain
from cervibench.datasets.walking import files_under
from cervibench.errors import InputError
from cervibench.picture_files import SUFFIXES


class Locator:
    """A cell is a path from the sheet's folder, in any letter case, with accents stored either way, and with or without
    its suffix. If no cell of the column is, the cells are the ends of paths anywhere below that folder."""

    def __init__(self, folder: Path, cells: Iterable[str], masks: bool = False) -> None:
        self._folder, self._masks = folder, masks
        self._names: dict[Path, dict[str, list[str]]] = {}
        self._anywhere = not any(self._beside(_as_path(cell)) for cell in cells if cell)

    def locate(self, cell: str) -> str:
        """If there is no such file, the path as it is written."""
        path = _as_path(cell)
        found = self._below(path) if self._anywhere else self._beside(path)
        if len(found) > 1:
            raise InputError(f"{cell} could be {found[0]} or {found[1]}; write its whole path")
        return os.path.normpath(found[0] if found else self._folder / path)

    def _beside(self, path: PurePosixPath) -> list[Path]:
        if os.path.isfile(self._folder / path):  # noqa: PTH113 (which also takes a name that is too long)
            return [self._folder / path]
        found = [self._folder]
        for part in path.parts:
            exact = [folder / part for folder in found if part != path.name and os.path.isdir(folder / part)]  # noqa: PTH112
            found = exact or [folder / name for folder in found for name in self._in(folder).get(id_key(part), ())]
        return [file for file in found if file.is_file()]

    def _in(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._names:
            self._names[folder] = defaultdict(list)
            with suppress(OSError):
                for file in sorted(folder.iterdir()):
                    for key in _keys(file):
                        self._names[folder][key].append(file.name)
        return self._names[folder]

    def _below(self, path: PurePosixPath) -> list[Path]:
        """The folders that the cell and the file both name must agree."""
        written = [plain(part) for part in path.parent.parts[::-1]]
        found = []
        for file in self._tree.get(id_key(path.name), ()):
            folders = [plain(part) for part in file.relative_to(self._folder).parent.parts[::-1]]
            if all(one == other for one, other in zip(written, folders)):
                found.append((any(map(MASK_FOLDER.fullmatch, folders)), file))
        fitting = [file for among_masks, file in found if among_masks == self._masks]
        return fitting or [file for _, file in found if self._masks]

    @cached_property
    def _tree(self) -> dict[str, list[Path]]:
        tree = defaultdict(list)
        for file in islice(files_under(self._folder), 3 * MAX_ROWS):
            for key in _keys(file):
                tree[key].append(file)
        return tree


def _as_path(cell: str) -> PurePosixPath:
    return PurePosixPath(cell.strip('"').replace("\\", "/"))


def _keys(file: Path) -> set[str]:
    return {id_key(file.name), id_key(file.stem)} if file.suffix.lower() in SUFFIXES else {id_key(file.name)}
