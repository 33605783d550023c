"""Writing a file whole or not at all."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cervibench.errors import DamagedFileError

PARTIAL_FILES = ".*.[0-9]*.partial"  # what a killed writer leaves


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` once the block has succeeded."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def write_bytes(path: str | Path, content: Any) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content)


def write_lines(path: str | Path, lines: Iterable[str]) -> None:
    write_bytes(path, "".join(f"{line}\n" for line in lines).encode())


def write_json(path: str | Path, value: Any) -> None:
    """Write plain data or dataclasses."""
    write_bytes(path, json.dumps(value, indent=1, default=asdict).encode())


def read_json[T](path: str | Path, kind: type[T]) -> T:
    """Read a dataclass that `write_json` wrote."""
    from pydantic import TypeAdapter

    try:
        return TypeAdapter(kind).validate_python(json.loads(Path(path).read_bytes()))
    except (OSError, ValueError) as error:
        raise DamagedFileError(path, str(error).partition("\n")[0]) from error
