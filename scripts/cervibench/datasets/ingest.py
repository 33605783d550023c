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
from cervibench.datasets.listing import Conventions, Entry
from cervibench.datasets.masks import Sides
from cervibench.datasets.signature import signature
from cervibench.datasets.summary import Box, ImageFacts, as_facts
from cervibench.decoding import decode
from cervibench.digest import digest, file_state, size_and_time
from cervibench.errors import DamagedFileError, InputError
from cervibench.paths import DatasetFolder
from cervibench.specs import EXPERT, ORIGINAL
from cervibench.store import read_arrays, write_arrays, write_picture

MIN_SIDE = 3


class Ingested(NamedTuple):
    facts: ImageFacts
    signature: Array  # for finding copies
    depth: int | None  # these three are as in `Decoded`
    pages: int
    is_drawing: bool
    sides: Sides | None  # of its mask


class WorkingFiles(NamedTuple):
    original: Path
    expert: Path
    facts: Path


def working_files(folder: DatasetFolder, image: str) -> WorkingFiles:
    original, expert = folder.picture(ORIGINAL, image), folder.picture(EXPERT, image)
    return WorkingFiles(original, expert, folder.picture_values(ORIGINAL, image))


def ingest(entry: Entry, folder: DatasetFolder, longest_side: int, conventions: Conventions, code: str) -> Ingested:
    """Write the working picture and any expert's mask. Files that are unchanged since the last call are not opened."""
    files = working_files(folder, entry.image)
    sources = [file_state(path) for path in (entry.path, entry.mask) if path]
    drawn = (entry.strokes, entry.boxes, entry.shapes, entry.frame, entry.frame_ignores_turn)
    made_from = digest(code, longest_side, sources, conventions, drawn)
    with suppress(DamagedFileError):
        stored = read_arrays(files.facts, _key(made_from, files))
        facts, *of_the_file, sides = json.loads(stored["found"].item())
        return Ingested._make([as_facts(facts), stored["signature"], *of_the_file, sides and Sides(*sides)])

    decoded = decode(entry.path, longest_side, conventions.depths)
    rgb, size = decoded.rgb, decoded.size
    height, width = rgb.shape[:2]
    if min(width, height) < MIN_SIDE:
        raise InputError(f"{entry.path}: is narrower than {MIN_SIDE} pixels at its working size")
    mask, boxes, outline, sides = read_annotation(entry, size, (width, height), decoded.turn, conventions)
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
    write_picture(files.original, rgb)
    if mask is None:
        files.expert.unlink(missing_ok=True)
    else:
        write_picture(files.expert, mask)
    found = Ingested(facts, signature(rgb), decoded.depth, decoded.pages, decoded.is_drawing, sides)
    arrays = {"found": np.array(json.dumps([asdict(facts), *found[2:]]).encode()), "signature": found.signature}
    write_arrays(files.facts, arrays, _key(made_from, files))
    return found


def _key(made_from: str, files: WorkingFiles) -> str:
    return digest(made_from, size_and_time(files.original), size_and_time(files.expert))


def _content(picture: Array) -> str:
    return f"{picture.shape} {hashlib.sha256(np.ascontiguousarray(picture).data).hexdigest()}"
