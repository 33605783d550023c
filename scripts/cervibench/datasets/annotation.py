"""An expert's masks, strokes, polygons and boxes, brought onto the working picture."""

from typing import NamedTuple

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps

from cervibench.arrays import Array
from cervibench.datasets.listing import Colour, Entry, MaskColours, Strokes
from cervibench.errors import InputError
from cervibench.images import opened, resize
from cervibench.segment.morphology import disc
from cervibench.segment.regions import CYTOPLASM, REGION, measure

Size = tuple[int, int]
STROKE_TOLERANCE = 80


class Annotation(NamedTuple):
    """`mask` holds REGION (the nucleus or lesion), CYTOPLASM or 0. `outline` is a length in pixels."""

    mask: Array | None
    boxes: list[list[int]]
    outline: float


def read_annotation(entry: Entry, source: Size, working: Size, turn: int) -> Annotation:
    """`source` is the upright picture's size and `turn` its EXIF orientation. Boxes default to those of the mask."""
    frame = (entry.frame[0], entry.frame[1]) if entry.frame and all(entry.frame) else source
    if not _same_shape(frame, source):
        raise InputError(f"{entry.path}: is {source[0]}×{source[1]}, but was annotated as {frame[0]}×{frame[1]}")
    scale = np.divide(working, frame)
    boxes = [_scaled_box(entry, box, scale, working) for box in entry.boxes]
    if entry.mask and isinstance(entry.mask_style, Strokes):
        return _from_strokes(entry.mask, entry.mask_style.colour, working)
    colours = entry.mask_style if isinstance(entry.mask_style, MaskColours) else None
    mask = _read_mask(entry.mask, colours, source, working, turn) if entry.mask else None
    for polygon in entry.polygons:
        mask = np.zeros(working[::-1], np.uint8) if mask is None else mask
        cv2.fillPoly(mask, [np.rint(np.reshape(polygon, (-1, 2)) * scale - 0.5).astype(np.int32)], REGION)
    if mask is None:
        return Annotation(None, boxes, float(sum(2 * (width + height) for _, _, width, height in boxes)))
    region = (mask == REGION).astype(np.uint8)
    if entry.polygons or not boxes:
        boxes += [list(cv2.boundingRect(contour)) for contour in _contours(region)]
    return Annotation(mask, boxes, float(measure(region)["perimeter"]))


def _read_mask(path: str, colours: MaskColours | None, source: Size, working: Size, turn: int) -> Array:
    with opened(path) as picture:
        lossy = picture.format == "JPEG"
        upright = ImageOps.exif_transpose(picture)
    if not _same_shape(upright.size, source):  # drawn on the picture as it is stored, before its EXIF turn?
        upright.getexif()[ExifTags.Base.Orientation] = turn
        upright = ImageOps.exif_transpose(upright)
    if not _same_shape(upright.size, source):
        raise InputError(f"{path}: is {upright.width}×{upright.height}, but its picture is {source[0]}×{source[1]}")
    if colours:
        rgb = np.asarray(upright.convert("RGB"))
        region = _shrink((rgb == colours.region).all(axis=2), working)
        cytoplasm = _shrink((rgb == colours.cytoplasm).all(axis=2), working)
        return np.where(region, REGION, cytoplasm * CYTOPLASM).astype(np.uint8)
    strength = _strength(upright)
    return _shrink(strength > (strength.max() / 2 if lossy else 0), working) * np.uint8(REGION)


def _strength(mask: Image.Image) -> Array:
    """Above zero wherever the mask is neither black nor transparent."""
    if len(mask.getbands()) == 1 and mask.mode != "P":
        return np.asarray(mask)
    rgba = np.asarray(mask.convert("RGBA"))
    return rgba[..., :3].max(axis=2) * (rgba[..., 3] > 0)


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


def _scaled_box(entry: Entry, box: list[float], scale: Array, working: Size) -> list[int]:
    start = np.maximum(np.floor(box[:2] * scale), 0)
    end = np.minimum(np.ceil(np.add(box[:2], box[2:]) * scale), working)
    if (end <= start).any():
        raise InputError(f"{entry.path}: the box {box} lies outside the picture")
    return [int(value) for value in (*start, *(end - start))]


def _shrink(binary: Array, working: Size, above: int = 127) -> Array:
    return resize(binary * np.uint8(255), *working) > above


def _contours(binary: Array) -> list[Array]:
    return list(cv2.findContours(binary, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def _same_shape(first: Size, second: Size) -> bool:
    return abs(first[0] * second[1] / (first[1] * second[0]) - 1) < 0.02
