"""Digests of values and of files."""

import dataclasses
import hashlib
import json
from pathlib import Path
from typing import Any


def digest(*parts: Any) -> str:
    """A digest of dataclasses and of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=_fields).encode()).hexdigest()[:24]


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def checksum(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_state(path: str | Path) -> tuple[int, ...] | None:
    """What changes when a file does, even if it is replaced by an older one of the same size. None if it is absent."""
    try:
        status = Path(path).stat()
    except OSError, ValueError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def size_and_time(path: str | Path) -> tuple[int, ...] | None:
    """The part of a file's state that survives a move to another disk."""
    state = file_state(path)
    return state and state[:2]
