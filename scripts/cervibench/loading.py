"""Loading the code that a setting or a declaration names."""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from cervibench.digest import digest
from cervibench.errors import InputError

_own_folders: list[str] = []  # that `load` has put on the path, the latest first


def load(name: str) -> Any:
    """The object that "module:name" or "file.py:name" refers to. Modules in the working directory are found too."""
    where, _, member = name.rpartition(":")
    try:
        return getattr(_module(where), member)
    except (ImportError, AttributeError, OSError) as error:
        raise InputError(f"cannot load {name}: {error}") from error


def provides(folder: Path, top_level_name: str) -> bool:
    return (folder / f"{top_level_name}.py").is_file() or any((folder / top_level_name).glob("*.py"))


def _module(where: str) -> ModuleType:
    if where.startswith("cervibench."):
        return importlib.import_module(where)

    # Python would miss an edit that keeps a file's size and second, and we write nothing in a user's folder.
    sys.dont_write_bytecode = True
    if not where.endswith(".py"):
        _prefer(Path.cwd())
        return importlib.import_module(where)

    file = Path(where).resolve()
    _prefer(file.parent)
    found = importlib.util.find_spec(file.stem) if file.stem.isidentifier() else None
    if found and found.origin == str(file):
        return importlib.import_module(file.stem)
    return _from_file(file, f"own_{digest(where)}")  # its stem is another module's name, or no name at all


def _from_file(file: Path, name: str) -> ModuleType:
    if name not in sys.modules or sys.modules[name].__file__ != str(file):
        spec = importlib.util.spec_from_file_location(name, file)
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


def _prefer(folder: Path) -> None:
    """Make imports find this folder's modules, and not their namesakes in the user's other folders."""
    if _own_folders[:1] == [str(folder)]:
        return
    others = [other for other in _own_folders if other != str(folder)]
    for name, module in list(sys.modules.items()):
        top = name.partition(".")[0]
        origin = getattr(module, "__dict__", {}).get("__file__") or ""
        if any(origin.startswith(f"{other}/{top}") for other in others) and provides(folder, top):
            del sys.modules[name]
    sys.path[:] = [entry for entry in sys.path if entry not in _own_folders] + [str(folder), *others]
    _own_folders[:] = [str(folder), *others]
    importlib.invalidate_caches()
