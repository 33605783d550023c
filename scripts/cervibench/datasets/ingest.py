"""Decoding a source picture once, into the working picture that every stage reads."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np

from cervibench.arrays import Array
from cervibench.datasets.annotation import read_annotation
from cervibench.datasets.copies import signature
from cervibench.datasets.listing import Entry
from cervibench.errors import InputError
from cervibench.images import read_reduced
from cervibench.plan.code import digest, file_state
from cervibench.store import DamagedFileError, pack, read_arrays, unpack, write_arrays, write_picture

MIN_SIDE = 3


def ingest(entry: Entry, root: Path, longest: int, code: str) -> tuple[dict[str, Any], Array]:
    """Write the picture and its expert mask under `root`; return facts about them and the picture's signature.

    Files that are unchanged since the last call are not opened.
    """
    record = root / "cache" / "original" / f"{entry.image}.npz"
    original, expert = (root / "preprocessed" / step / f"{entry.image}.png" for step in ("original", "expert"))
    files = [file_state(path) for path in (entry.path, entry.mask) if path]
    key = digest(code, longest, files, entry.mask_kind, entry.boxes, entry.polygons, entry.frame)
    try:
        stored = read_arrays(record, key)
        facts = unpack(stored["facts"])
        if original.exists() and expert.exists() == facts["masked"]:
            return facts, stored["signature"]
    except DamagedFileError:
        pass
    rgb, size, turn = read_reduced(entry.path, longest)
    height, width = rgb.shape[:2]
    if min(width, height) < MIN_SIDE:
        raise InputError(f"{entry.path}: is narrower than {MIN_SIDE} pixels at its working size")
    mask, boxes, outline = read_annotation(entry, size, (width, height), turn)
    facts = {
        "source_width": size[0],
        "source_height": size[1],
        "masked": mask is not None,
        "boxes": boxes,
        "outline": outline,
        "pixels": digest(_content(rgb), size),
        "annotation": digest(None if mask is None else _content(mask), boxes, outline),
    }
    record.unlink(missing_ok=True)
    write_picture(original, rgb, compressed=False)  # nearly every stage reads it
    if mask is None:
        expert.unlink(missing_ok=True)
    else:
        write_picture(expert, mask)
    vector = signature(rgb)
    write_arrays(record, {"facts": pack(facts), "signature": vector}, key)
    return facts, vector


def _content(picture: Array) -> str:
    return f"{picture.shape} {hashlib.sha256(np.ascontiguousarray(picture).data).hexdigest()}"
