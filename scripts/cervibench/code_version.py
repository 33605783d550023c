"""What stands for a piece of code: a digest of all the source that it imports, and its libraries' versions."""

import ast
import hashlib
import importlib.util
import platform
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from cervibench.digest import digest
from cervibench.errors import InputError
from cervibench.loading import provides

LIBRARY_ROOT = Path(__file__).parents[1]
ALWAYS = ("numpy", "scipy")  # other libraries compute through these
# Asking every installed distribution what it provides takes a second, so the usual answers stand here.
DISTRIBUTIONS = {
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python-headless",
    "docx": "python-docx",
    "markdown_it": "markdown-it-py",
    "pywt": "pywavelets",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}


@dataclass(frozen=True)
class CodeVersion:
    source: str
    libraries: tuple[str, ...]  # such as "numpy 2.4.6"


@dataclass(frozen=True)
class Module:
    """A source file, and the folder that its absolute imports count from."""

    file: Path
    root: Path


def code_version(*names: str) -> CodeVersion:
    """Of "module", "file.py", or either with ":name". Our source and the user's are followed, to any depth."""
    pending = [found for name in names for found in _named(name)]
    sources: dict[Module, str] = {}
    libraries = set(ALWAYS)
    while pending:
        found = pending.pop()
        if isinstance(found, str):
            libraries.add(found)
        elif found not in sources:
            sources[found], imported = _read(found)
            pending += imported

    source = digest(sorted((module.file.name, content) for module, content in sources.items()))
    return CodeVersion(source, (f"python {platform.python_version()}", *map(_version, sorted(libraries))))


def imported_names(source: bytes, package: str) -> Iterator[str]:
    """Each import's dotted name. `from a import b` gives "a.b", and a plain `import a` gives "a.*"."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            for alias in node.names:
                parts = alias.name.split(".")
                first = len(parts) if alias.asname else 1  # `import a.b` binds `a`
                yield from (".".join([*parts[:length], "*"]) for length in range(first, len(parts) + 1))
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def _named(name: str) -> list[Module | str]:
    where, _, member = name.rpartition(":") if ":" in name and not name.endswith(".py") else (name, "", "*")
    if not where.endswith(".py"):
        return _resolve(f"{where}.{member}", Path.cwd())
    file = Path(where).resolve()
    return [Module(file, file.parent)]


@cache
def _read(module: Module) -> tuple[str, list[Module | str]]:
    package = ".".join(module.file.parent.relative_to(module.root).parts)
    try:
        source = module.file.read_bytes()
        names = set(imported_names(source, package))
    except (OSError, SyntaxError, ImportError) as error:
        raise InputError(f"cannot load {module.file}: {error}") from error
    return hashlib.sha256(source).hexdigest(), [found for name in names for found in _resolve(name, module.root)]


@cache
def _resolve(name: str, folder: Path) -> list[Module | str]:
    """The files that importing a dotted name runs, or the library that it belongs to."""
    parts = name.split(".")
    root = _source_root(parts[0], folder)
    if root is None:
        return [] if parts[0] in sys.stdlib_module_names else [parts[0]]

    found: list[Module | str] = []
    for length, part in enumerate(parts, 1):
        package = root.joinpath(*parts[: length - 1])
        files = [file for file in (package / f"{part}.py", package / part / "__init__.py") if file.is_file()]
        found += [Module(file, root) for file in files]
        if not files:
            found += _lazy_members(package, part, root)
    if (root.joinpath(*parts) / "__init__.pyi").is_file():  # the package itself, with all that it offers
        found += _lazy_members(root.joinpath(*parts), "*", root)
    return found


def _lazy_members(package: Path, member: str, root: Path) -> list[Module | str]:
    """A package that loads its members on first use lists them in a stub."""
    stub = package / "__init__.pyi"
    if not stub.is_file():
        return []
    offered = imported_names(stub.read_bytes(), ".".join(package.relative_to(root).parts))
    wanted = [name for name in offered if member in ("*", name.rpartition(".")[2])]
    return [found for name in wanted for found in _resolve(name, root)]


@cache
def _source_root(top: str, folder: Path) -> Path | None:
    """The folder that holds a top-level module, unless that is an installed library."""
    if top == "cervibench":
        return LIBRARY_ROOT
    if folder == LIBRARY_ROOT:
        return None
    if provides(folder, top):
        return folder
    spec = None if top in sys.stdlib_module_names else importlib.util.find_spec(top)
    if spec is None:
        return None
    location = next(iter(spec.submodule_search_locations or ()), spec.origin)
    if not location or any(Path(location).parent.glob("*.dist-info")):
        return None
    return Path(location).parent  # on PYTHONPATH, or installed as editable


@cache
def _version(library: str) -> str:
    with suppress(metadata.PackageNotFoundError):
        return f"{library} {metadata.version(DISTRIBUTIONS.get(library) or library)}"
    providers = metadata.packages_distributions().get(library, []) if importlib.util.find_spec(library) else []
    return " ".join([library, *sorted(map(metadata.version, providers))])
