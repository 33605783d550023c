"""Boxes, polygons and run lengths from a COCO file, as CVAT, Label Studio and LabelMe export it."""

import cmath
import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations
from pathlib import Path
from typing import Any

from cervibench.datasets.coco_names import is_upload, match_images
from cervibench.datasets.listing import Entry, Listing, MaskValues, Runs, Shape
from cervibench.datasets.spelling import plain
from cervibench.errors import InputError

Json = Mapping[str, Any]
CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


def annotate(listing: Listing, path: Path) -> None:
    """Add each annotation to its image's entry."""
    try:
        document = json.loads(path.read_bytes())
        images, marks = _images(document, path), defaultdict(list)
        for annotation in document["annotations"]:
            marks[str(annotation["image_id"])].append(annotation)
        if orphans := marks.keys() - images.keys():
            raise InputError(f"{path}: has annotations of the image id {min(orphans)}, but no such image")

        categories = {str(each["id"]): str(each["name"]) for each in document.get("categories") or ()}
        roles = _roles(categories, marks, listing.mask_values, path)
        matched = match_images({key: image["file_name"] for key, image in images.items()}, marks, listing.entries)
        listing.problems += [f"{path}: {problem}" for problem in matched.problems]
        by_label_studio = "label studio" in plain(str(document.get("info")))
        for key, entry in matched.entries.items():
            entry.frame = [int(images[key].get("width") or 0), int(images[key].get("height") or 0)]
            entry.frame_ignores_turn = by_label_studio or is_upload(images[key]["file_name"])
            for annotation in marks[key]:
                try:
                    _add(entry, annotation, roles.get(str(annotation.get("category_id")), "region"))
                except InputError as error:
                    listing.problems.append(f"{path}, annotation {annotation.get('id')}: {error}")
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: cannot be read as a COCO file ({error!r})") from error

    strangers = sorted(images[key]["file_name"] for key in marks if key not in matched.entries)
    if strangers and not matched.entries and not matched.problems:
        listing.problems.append(f"{path}: none of its images, such as {strangers[0]}, is in the data set")
    elif strangers:
        listing.remarks.append(f"{len(strangers)} annotated images of the COCO file are not in the data set.")
        listing.left_out += [(name, f"annotated in {path.name}, but not in the data set") for name in strangers]


def _images(document: Json, path: Path) -> dict[str, Json]:
    images: dict[str, Json] = {}
    for image in document["images"]:
        first = images.setdefault(str(image["id"]), image)
        if first["file_name"] != image["file_name"]:
            raise InputError(
                f"{path}: {first['file_name']} and {image['file_name']} share the id {image['id']}, so their "
                "annotations cannot be told apart; export them again in one file"
            )
    return images


def _roles(
    categories: Mapping[str, str], marks: Mapping[str, list[Json]], values: MaskValues | None, path: Path
) -> dict[str, str]:
    """What each category is. Without `mask_values` all are the region, unless one is drawn inside another."""
    if values:
        roles = {key: values.role_of_category(key, name) for key, name in categories.items()}
        if "region" in roles.values() or not categories:
            return roles
        raise InputError(f"{path}: `mask_values` names none of its categories: {', '.join(categories.values())}")

    for annotations in marks.values():
        if len({each.get("category_id") for each in annotations}) == 1:
            continue
        for inner, outer in permutations(annotations, 2):
            if inner.get("category_id") != outer.get("category_id") and _lies_inside(inner, outer):
                one, other = (categories.get(str(each["category_id"]), each["category_id"]) for each in (inner, outer))
                raise InputError(
                    f"{path}: its category {one} is drawn inside {other}. Say which count, under the data set: "
                    f"`mask_values: {{region: {one}}}` or `mask_values: {{region: [{one}, {other}]}}`"
                )
    return {}


def _lies_inside(inner: Json, outer: Json) -> bool:
    if not (inner.get("bbox") and outer.get("bbox")):
        return False
    (x, y, width, height), (left, top, across, down) = inner["bbox"], outer["bbox"]
    return left < x and top < y and x + width < left + across and y + height < top + down


def _add(entry: Entry, annotation: Json, role: str) -> None:
    drawn = annotation.get("segmentation") or []
    box = [float(value) for value in annotation.get("bbox") or []]
    turn = float((annotation.get("attributes") or {}).get("rotation") or 0)
    cytoplasm = role == "cytoplasm"
    if role == "ground":
        return

    if isinstance(drawn, dict):
        counts = drawn["counts"] if isinstance(drawn["counts"], str) else tuple(map(int, drawn["counts"]))
        entry.shapes.append(Shape(Runs(int(drawn["size"][1]), int(drawn["size"][0]), counts), cytoplasm))
    elif drawn:
        polygons = drawn if isinstance(drawn[0], list) else [drawn]
        entry.shapes += [Shape(_polygon(list(map(float, points)), box), cytoplasm) for points in polygons]
    elif len(box) != 4:
        raise InputError("needs a box of four numbers, polygons or run lengths")
    elif turn % 360:
        entry.shapes.append(Shape(_corners(box, turn), cytoplasm))
    elif not cytoplasm:
        entry.boxes.append(box)


def _polygon(points: list[float], box: list[float]) -> tuple[float, ...]:
    """LabelMe writes a rectangle as two opposite corners. A circle has two points too, but another box."""
    if len(points) == 4:
        (left, right), (top, bottom) = sorted(points[::2]), sorted(points[1::2])
        spanned = [left, top, right - left, bottom - top]
        if all(abs(one - other) <= 2 for one, other in zip(spanned, box)):
            return _corners(spanned, 0)
    if len(points) < 6 or len(points) % 2:
        raise InputError("a polygon needs three points or more, or the two corners of its box")
    return tuple(points)


def _corners(box: Sequence[float], degrees: float) -> tuple[float, ...]:
    """Of a box that is turned clockwise about its centre, as CVAT does."""
    x, y, width, height = box
    centre, turn = complex(x + width / 2, y + height / 2), cmath.rect(1, math.radians(degrees))
    corners = [centre + turn * complex(right * width, down * height) / 2 for right, down in CORNERS]
    return tuple(part for corner in corners for part in (corner.real, corner.imag))
