"""Finding the files in a user's folder."""

import os
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from cervibench.claims import OVERLAY_CLAIMS, all_claimed
from cervibench.paths import TOP_LEVEL, has_been_run_in
from cervibench.picture_files import is_clutter, is_picture


def files_under(folder: Path, deep: bool = True) -> Iterator[Path]:
    """In a fixed order, without clutter and without what a run or `predict` has written."""
    for parent, folders, files in os.walk(folder, followlinks=True):
        here = Path(parent)
        outputs = set(TOP_LEVEL) if folders and has_been_run_in(here) else set()
        if OVERLAY_CLAIMS in files:
            outputs |= all_claimed([here / OVERLAY_CLAIMS])
        else:  # release 0.1.0 leaves no list of its overlays, but their table stands beside them
            tables = [name.removesuffix(".csv") for name in files if name.endswith(".csv")]
            outputs |= {
                f"{table}_overlays" for table in tables if not (here / f"{table}_overlays" / OVERLAY_CLAIMS).exists()
            }

        wanted = sorted(name for name in folders if deep and not is_clutter(name) and name not in outputs)
        folders[:] = [name for name in wanted if not _leads_back(here / name)]
        yield from (here / name for name in sorted(files) if not is_clutter(name) and name not in outputs)


def pictures_under(folder: Path) -> Iterator[Path]:
    return filter(is_picture, files_under(folder))


def real_paths() -> Callable[[str | Path], str]:
    """`os.path.realpath`, for many files in few folders."""
    real_folder = cache(os.path.realpath)

    def real_path(path: str | Path) -> str:
        folder, name = os.path.split(path)
        return os.path.realpath(path) if os.path.islink(path) else f"{real_folder(folder)}/{name}"  # noqa: PTH114

    return real_path


def _leads_back(folder: Path) -> bool:
    return folder.is_symlink() and any(above.resolve() == folder.resolve() for above in folder.absolute().parents)
