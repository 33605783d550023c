"""Digests of settings, files and code, and the loading of code that a setting names."""

import hashlib
import importlib
import json
import re
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from cervibench.errors import InputError

LIBRARY_ROOT = Path(__file__).parents[2]
IMPORT = re.compile(r"^[ \t]*(?:from ([\w.]+) import (\([^)]*\)|.*)|import (.+))", re.MULTILINE)


def digest(*parts: Any) -> str:
    """A digest of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def file_state(path: str | Path) -> list[int] | None:
    """What changes when a file does, even if it is replaced by an older one of the same size. None if it is absent."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def code_digest(*names: str) -> str:
    """A digest of the named code ("module", "module:name" or "file.py:name") and of all that it imports, at any depth.

    It covers this library and the user's own files. Installed third-party packages are not followed.
    """
    pending = [(file, root) for root, module in map(_locate, names) for file in _files([module], root)]
    seen: dict[Path, str] = {}
    while pending:
        file, root = pending.pop()
        if file not in seen:
            seen[file], imported = _scan(file, root)
            pending += [(other, root) for other in imported]
    return digest(sorted(seen.values()))


def load(name: str) -> Any:
    """The object that "module:name" or "file.py:name" refers to. Modules in the working directory are found too."""
    root, module = _locate(name)
    if root != LIBRARY_ROOT and str(root) not in sys.path:
        sys.path.append(str(root))
    try:
        return getattr(importlib.import_module(module), name.rpartition(":")[2])
    except (ImportError, AttributeError) as error:
        raise InputError(f"cannot load {name}: {error}") from error


def _locate(name: str) -> tuple[Path, str]:
    module = name.rpartition(":")[0] or name
    if module.endswith(".py"):
        return Path(module).resolve().parent, Path(module).stem
    return (LIBRARY_ROOT if module.startswith("cervibench.") else Path.cwd()), module


@cache
def _scan(file: Path, root: Path) -> tuple[str, list[Path]]:
    source = file.read_bytes()
    modules = []
    for package, members, plain in IMPORT.findall(source.decode(errors="replace")):
        if package.startswith("."):
            package = ".".join(filter(None, [*file.parent.relative_to(root).parts, package.lstrip(".")]))
        modules += [package, *(f"{package}.{m}" for m in re.findall(r"\w+", members)), *re.findall(r"[\w.]+", plain)]
    return hashlib.sha256(source).hexdigest(), _files(modules, root)


def _files(modules: Iterable[str], root: Path) -> list[Path]:
    return [file for module in modules if module and (file := _file(module, root))]


@cache
def _file(module: str, root: Path) -> Path | None:
    if module.partition(".")[0] == "cervibench":
        root = LIBRARY_ROOT
    elif root == LIBRARY_ROOT:
        return None
    base = root.joinpath(*module.split("."))
    return next((file for file in (base.with_name(f"{base.name}.py"), base / "__init__.py") if file.is_file()), None)
