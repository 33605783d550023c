"""Boxes and polygons from a COCO file, as CVAT and Label Studio export it."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from cervibench.datasets.listing import Entry, Listing
from cervibench.errors import InputError

UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}(-|__)")  # Label Studio puts it before each file's name


def annotate(listing: Listing, path: Path) -> None:
    """Add each annotation, whatever its category, to the entry whose path ends most like its image's `file_name`."""
    by_name = defaultdict(list)
    for entry in listing.entries:
        by_name[_parts(entry.path)[0]].append(entry)
    try:
        document = json.loads(path.read_bytes())
        images = {image["id"]: image for image in document["images"]}
        strangers = set()
        for annotation in document["annotations"]:
            image = images[annotation["image_id"]]
            where = f"{path}, annotation {annotation.get('id')}"
            matches = _best_matches(by_name, image["file_name"])
            if len(matches) == 1:
                listing.problems += [f"{where}: {problem}" for problem in _add(matches[0], image, annotation)]
            elif matches:
                listing.problems.append(
                    f"{where}: {image['file_name']} could be {matches[0].path} or {matches[1].path}"
                )
            else:
                strangers.add(image["file_name"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: cannot be read as a COCO file ({error!r})") from error
    if strangers and not any(entry.frame for entry in listing.entries):
        listing.problems.append(f"{path}: none of its images, such as {min(strangers)}, is in the data set")
    elif strangers:
        listing.remarks.append(f"{len(strangers)} annotated images of the COCO file are not in the data set.")


def _add(entry: Entry, image: dict[str, Any], annotation: dict[str, Any]) -> list[str]:
    polygons = annotation.get("segmentation") or []
    if isinstance(polygons, dict):
        return ["is a run-length mask; export it as polygons"]
    box = [float(value) for value in annotation.get("bbox") or []]
    if any(len(polygon) < 6 or len(polygon) % 2 for polygon in polygons) or not (polygons or len(box) == 4):
        return ["needs a box of four numbers or polygons of three points or more"]
    entry.frame = [int(image.get("width") or 0), int(image.get("height") or 0)]
    entry.polygons += [[float(value) for value in polygon] for polygon in polygons]
    if not polygons:
        entry.boxes.append(box)
    return []


def _parts(path: str) -> list[str]:
    """A path's names, last first. Label Studio writes spaces as underscores."""
    return path.replace("\\", "/").replace(" ", "_").casefold().split("/")[::-1]


def _best_matches(by_name: dict[str, list[Entry]], file_name: str) -> list[Entry]:
    name, *folders = _parts(unquote(file_name))
    candidates = by_name.get(name) or by_name.get(UPLOAD_PREFIX.sub("", name), [])
    agreement = [
        [a == b for a, b in zip(folders, _parts(entry.path)[1:] + [""] * len(folders))] for entry in candidates
    ]
    return [entry for entry, agrees in zip(candidates, agreement) if agrees == max(agreement)]
