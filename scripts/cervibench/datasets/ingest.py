"""Decoding a source picture once, into the working picture that every stage reads."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cervibench.arrays import Array
from cervibench.datasets.annotation import read_annotation
from cervibench.datasets.listing import Entry
from cervibench.datasets.signature import signature
from cervibench.datasets.summary import Box, ImageFacts, as_facts
from cervibench.digest import digest, file_state, size_and_time
from cervibench.errors import DamagedFileError, InputError
from cervibench.images import read_reduced
from cervibench.paths import DatasetFolder
from cervibench.specs import EXPERT, ORIGINAL
from cervibench.store import read_arrays, write_arrays, write_picture

MIN_SIDE = 3


class Ingested(NamedTuple):
    facts: ImageFacts
    signature: Array  # for finding copies


class WorkingFiles(NamedTuple):
    original: Path
    expert: Path
    facts: Path


def working_files(folder: DatasetFolder, image: str) -> WorkingFiles:
    original, expert = folder.picture(ORIGINAL, image), folder.picture(EXPERT, image)
    return WorkingFiles(original, expert, folder.picture_values(ORIGINAL, image))


def ingest(entry: Entry, folder: DatasetFolder, longest_side: int, code: str = "") -> Ingested:
    """Write the working picture and any expert's mask. Files that are unchanged since the last call are not opened."""
    files = working_files(folder, entry.image)
    sources = [file_state(path) for path in (entry.path, entry.mask) if path]
    made_from = digest(code, longest_side, sources, entry.mask_style, entry.boxes, entry.polygons, entry.frame)
    with suppress(DamagedFileError):
        stored = read_arrays(files.facts, _key(made_from, files))
        return Ingested(as_facts(json.loads(stored["facts"].item())), stored["signature"])

    rgb, size, turn = read_reduced(entry.path, longest_side)
    height, width = rgb.shape[:2]
    if min(width, height) < MIN_SIDE:
        raise InputError(f"{entry.path}: is narrower than {MIN_SIDE} pixels at its working size")
    mask, boxes, outline = read_annotation(entry, size, (width, height), turn)
    facts = ImageFacts(
        image=entry.image,
        source_width=size[0],
        source_height=size[1],
        masked=mask is not None,
        boxes=tuple(map(Box._make, boxes)),
        outline=outline,
        pixels=digest(_content(rgb), size),
        annotation=digest(None if mask is None else _content(mask), boxes, outline),
    )

    files.facts.unlink(missing_ok=True)  # or an interruption could leave new pictures under the old key
    write_picture(files.original, rgb, compressed=False)  # nearly every stage reads it
    if mask is None:
        files.expert.unlink(missing_ok=True)
    else:
        write_picture(files.expert, mask)
    vector = signature(rgb)
    arrays = {"facts": np.array(json.dumps(asdict(facts)).encode()), "signature": vector}
    write_arrays(files.facts, arrays, _key(made_from, files))
    return Ingested(facts, vector)


def _key(made_from: str, files: WorkingFiles) -> str:
    return digest(made_from, size_and_time(files.original), size_and_time(files.expert))


def _content(picture: Array) -> str:
    return f"{picture.shape} {hashlib.sha256(np.ascontiguousarray(picture).data).hexdigest()}"
