"""An expert's masks, strokes, shapes and boxes, brought onto the working picture."""

from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from cervibench.arrays import Array
from cervibench.datasets.listing import Colour, Conventions, Entry, Runs
from cervibench.datasets.masks import Sides, read_mask
from cervibench.decoding import MAX_PIXELS, SIDEWAYS, opened, turned, upright
from cervibench.errors import AmbiguousError, InputError
from cervibench.images import resize
from cervibench.segment.morphology import disc
from cervibench.segment.regions import CYTOPLASM, REGION, measure

Size = tuple[int, int]
STROKE_TOLERANCE = 80
FILLED = 0.99  # of the picture
DETAIL = 3  # a mask is read at no more than this many times the working size


class Annotation(NamedTuple):
    """`mask` holds REGION (the nucleus or lesion), CYTOPLASM or 0. `outline` is a length in pixels."""

    mask: Array | None
    boxes: list[list[int]]
    outline: float
    sides: Sides | None = None


def read_annotation(entry: Entry, source: Size, working: Size, turn: int, conventions: Conventions) -> Annotation:
    """`source` is the upright picture's size and `turn` its EXIF orientation. Boxes default to those of the mask."""
    frame = (entry.frame[0], entry.frame[1]) if entry.frame and all(entry.frame) else source
    # Label Studio states the stored size. It scales its polygons by that, but its boxes by the upright size.
    stated_as_stored = entry.frame_ignores_turn and turn in SIDEWAYS and not _same_shape(frame, source)
    frame_of_boxes = (frame[1], frame[0]) if stated_as_stored else frame
    if not _same_shape(frame_of_boxes, source):
        raise InputError(f"{entry.path}: is {source[0]}×{source[1]}, but was annotated as {frame[0]}×{frame[1]}")

    boxes = [_scaled_box(entry, box, frame_of_boxes, working) for box in entry.boxes]
    if entry.mask and entry.strokes:
        return _from_strokes(entry.mask, entry.strokes, working)
    mask, sides = _from_file(entry.mask, source, working, turn, conventions) if entry.mask else (None, None)
    for shape in sorted(entry.shapes, key=lambda shape: not shape.cytoplasm):
        mask = np.zeros(working[::-1], np.uint8) if mask is None else mask
        mask[_drawn(entry, shape.outline, frame, working)] = CYTOPLASM if shape.cytoplasm else REGION
    if mask is None:
        return Annotation(None, boxes, float(sum(2 * (width + height) for _, _, width, height in boxes)))

    region = (mask == REGION).astype(np.uint8)
    if region.mean() >= FILLED:
        raise AmbiguousError(
            f"{entry.mask or entry.path}: its region fills the picture, so that any method would find it. Leave that "
            "annotation out, or name the region's class in `mask_values`"
        )
    if entry.shapes or not boxes:
        boxes += [list(cv2.boundingRect(contour)) for contour in _contours(region)]
    return Annotation(mask, boxes, float(measure(region)["perimeter"]), sides)


def _from_file(
    path: str, source: Size, working: Size, turn: int, conventions: Conventions
) -> tuple[Array, Sides | None]:
    with opened(path) as stored:
        picture = upright(stored).copy()
    if not _same_shape(picture.size, source):  # drawn on the picture as it is stored, before its EXIF turn?
        picture = turned(picture, turn)
    if not _same_shape(picture.size, source):
        raise InputError(f"{path}: is {picture.width}×{picture.height}, but its picture is {source[0]}×{source[1]}")
    if picture.width > DETAIL * working[0]:
        picture = picture.resize((DETAIL * working[0], DETAIL * working[1]), Image.Resampling.NEAREST)

    try:
        mask, sides = read_mask(picture, conventions.mask_values, conventions.grounds)
    except AmbiguousError as error:
        raise AmbiguousError(f"{path}: {error}") from None
    region, cytoplasm = _shrink(mask == REGION, working), _shrink(mask == CYTOPLASM, working)
    return np.where(region, REGION, cytoplasm * CYTOPLASM).astype(np.uint8), sides


def _drawn(entry: Entry, outline: tuple[float, ...] | Runs, frame: Size, working: Size) -> Array:
    if isinstance(outline, Runs):
        return _shrink(_decoded(entry, outline, working), working)
    points = np.reshape(outline, (-1, 2))
    if (np.abs(points) <= 1).all():
        raise InputError(f"{entry.path}: a polygon covers one pixel; its points must be in pixels, not in fractions")

    canvas = np.zeros(working[::-1], np.uint8)
    cv2.fillPoly(canvas, [np.rint(points * np.divide(working, frame) - 0.5).astype(np.int32)], 1)
    if not canvas.any():
        raise InputError(f"{entry.path}: a polygon lies outside the picture")
    return canvas > 0


def _decoded(entry: Entry, runs: Runs, working: Size) -> Array:
    from pycocotools import mask as coco

    pixels = runs.width * runs.height
    if not 0 < pixels <= MAX_PIXELS or not _same_shape((runs.width, runs.height), working):
        raise InputError(f"{entry.path}: a run-length mask of {runs.width}×{runs.height} does not have its proportions")
    size = [runs.height, runs.width]
    try:
        if isinstance(runs.counts, str):
            return coco.decode({"size": size, "counts": runs.counts}) > 0
        if min(runs.counts) < 0 or sum(runs.counts) != pixels:
            raise ValueError(f"they do not add up to {pixels} pixels")
        return coco.decode(coco.frPyObjects({"size": size, "counts": list(runs.counts)}, *size)) > 0
    except ValueError as error:
        raise InputError(f"{entry.path}: its run lengths cannot be read ({error})") from error


def _from_strokes(path: str, colour: Colour, working: Size) -> Annotation:
    """Outlines are often open, so a region is the convex hull of a stroke after a small closing."""
    with opened(path) as picture:
        rgba = np.asarray(picture.convert("RGBA"))
    drawn = rgba[..., 3] > 0
    drawn[drawn] = np.linalg.norm(rgba[drawn][:, :3] - np.array(colour), axis=1) <= STROKE_TOLERANCE
    strokes = cv2.morphologyEx(_shrink(drawn, working, 0).astype(np.uint8), cv2.MORPH_CLOSE, disc(2))
    contours = _contours(strokes)
    if not contours:
        return Annotation(None, [], 0.0)
    mask = np.zeros_like(strokes)
    for contour in contours:
        cv2.fillConvexPoly(mask, cv2.convexHull(contour), REGION)
    both_sides = cv2.findContours(strokes, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    length = sum(cv2.arcLength(contour, True) for contour in both_sides) / 2
    return Annotation(mask, [list(cv2.boundingRect(contour)) for contour in contours], length)


def _scaled_box(entry: Entry, box: list[float], frame: Size, working: Size) -> list[int]:
    if min(box[2:]) <= 1:
        raise InputError(
            f"{entry.path}: the box {box} is no wider than a pixel; it must be in pixels, not in fractions"
        )
    scale = np.divide(working, frame)
    start = np.maximum(np.floor(box[:2] * scale), 0)
    end = np.minimum(np.ceil(np.add(box[:2], box[2:]) * scale), working)
    if (end <= start).any():
        raise InputError(f"{entry.path}: the box {box} lies outside the picture")
    return [int(value) for value in (*start, *(end - start))]


def _shrink(binary: Array, working: Size, above: int = 127) -> Array:
    return resize(np.ascontiguousarray(binary) * np.uint8(255), *working) > above


def _contours(binary: Array) -> list[Array]:
    return list(cv2.findContours(binary, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def _same_shape(first: Size, second: Size) -> bool:
    return abs(first[0] * second[1] / (first[1] * second[0]) - 1) < 0.02
