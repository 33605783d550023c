"""Writing the documents without losing what an author has changed in them."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from cervibench.atomic import write_bytes, write_json
from cervibench.claims import Claims


def write_documents(documents: Mapping[Path, bytes], claims: Claims, record: Path) -> None:
    """`record` holds a digest of each file as it was written. One that differs is first moved to a name beside it."""
    claims.add(documents)
    written = {}
    with suppress(OSError, ValueError):
        written = json.loads(record.read_bytes())

    for path, content in documents.items():
        if path.exists() and _digest(path.read_bytes()) not in (written.get(path.name), _digest(content), _digest(b"")):
            names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
            kept = path.rename(next(name for name in names if not name.exists()))
            print(f"{path} was changed, and is kept as {kept}")
        write_bytes(path, content)
    write_json(record, {path.name: _digest(content) for path, content in documents.items()})


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
