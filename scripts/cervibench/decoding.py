"""Reading users' pictures."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image, UnidentifiedImageError
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import TiffImageFile

from cervibench.arrays import Array
from cervibench.errors import InputError
from cervibench.images import resize
from cervibench.picture_files import DEPTHS, is_dicom

MAX_PIXELS = 80_000_000
FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "GIF", "HEIF", "AVIF", "JPEG2000", "PPM")
# What makes a picture upright, by its EXIF orientation.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
SIDEWAYS = (5, 6, 7, 8)
DRAWING_COLOURS = 8

pillow_heif.register_heif_opener()


class Decoded(NamedTuple):
    rgb: Array
    size: tuple[int, int]  # the full, upright width and height
    turn: int  # the EXIF orientation
    depth: int | None  # how many of 16 bits it was taken to use
    pages: int  # of which the first was read
    is_drawing: bool  # it has only a few colours, or is nearly all transparent


def read_image(path: str | Path) -> Array:
    """Read a picture as upright RGB uint8. Deeper values are scaled to 8 bits and transparency is dropped."""
    return decode(path, None).rgb


def decode(path: str | Path, longest: int | None, depths: Sequence[int] = DEPTHS) -> Decoded:
    """Read a picture no larger than `longest` a side. Of 16 bits, the fewest of `depths` that hold it count.

    A large JPEG is decoded at a half, a quarter or an eighth of its size where that is enough.
    """
    with opened(path) as picture:
        is_deep = _is_deep(picture)  # asked first, as looking for a PNG's turn decodes it
        turn, pages = orientation(picture), _pages(picture)
        width, height = stored = picture.size
        # Pillow reports a TIFF's size upright already.
        if turn in SIDEWAYS and picture.format != "TIFF":
            width, height = height, width
        factor = min(1.0, longest / max(stored)) if longest else 1.0
        picture.draft(None, (max(1, round(stored[0] * factor)), max(1, round(stored[1] * factor))))

        depth = None
        if is_deep:
            deep = _deep_pixels(picture, path)
            depth = min(bits for bits in (*depths, 16) if deep.max() < 1 << bits)
            straight = turned(_eight_bits(deep, depth), 1 if picture.format == "TIFF" else turn)
        else:
            straight = upright(picture)
        rgb = np.array(straight if straight.mode == "RGB" else straight.convert("RGB"))
        is_drawing = _is_drawing(straight)

    reduced = resize(rgb, max(1, round(width * factor)), max(1, round(height * factor)))
    return Decoded(reduced, (width, height), turn, depth, pages, is_drawing)


@contextmanager
def opened(path: str | Path) -> Iterator[Image.Image]:
    """Open a picture after checking its size from the header. Any failure to decode it becomes an InputError."""
    try:
        # Given a path, Pillow would map a TIFF into memory, which garbles one that has an EXIF turn.
        with (
            Path(path).open("rb") as file,
            _dicom(file) if is_dicom(path) else Image.open(file, formats=FORMATS) as picture,
        ):
            _check_size(*picture.size)
            yield picture
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: has more pixels than the limit of {MAX_PIXELS:,}") from error
    except FileNotFoundError as error:
        raise InputError(f"{path}: does not exist") from error
    except UnidentifiedImageError as error:
        raise InputError(f"{path}: is empty, or is not one of {', '.join(FORMATS)}, DICOM") from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise InputError(f"{path}: cannot be read as a picture ({error})") from error


def orientation(picture: Image.Image) -> int:
    turn = picture.getexif().get(ExifTags.Base.Orientation)
    return turn if turn in TURNS else 1


def upright(picture: Image.Image) -> Image.Image:
    """Pillow's `exif_transpose` writes all the other tags again, and fails on one of the wrong type."""
    picture.load()  # which turns a TIFF and drops its tag
    return turned(picture, orientation(picture))


def turned(picture: Image.Image, turn: int) -> Image.Image:
    return picture.transpose(TURNS[turn]) if turn in TURNS else picture


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Image.DecompressionBombError


def _pages(picture: Image.Image) -> int:
    """The further frames of a camera's file are previews and depth maps."""
    return 1 if picture.format in ("MPO", "HEIF") else picture.info.get("frames") or getattr(picture, "n_frames", 1)


def _is_deep(picture: Image.Image) -> bool:
    """Whether it has more than 8 bits a channel."""
    is_deep_png = isinstance(picture, PngImageFile) and any(";16" in str(tile.args) for tile in picture.tile)
    is_deep_tiff = isinstance(picture, TiffImageFile) and 16 in picture.tag_v2.get(ExifTags.Base.BitsPerSample, ())
    return is_deep_png or is_deep_tiff or picture.mode.startswith(("I", "F"))


def _deep_pixels(picture: Image.Image, path: str | Path) -> Array:
    """Of a coloured picture, Pillow would keep only the upper byte."""
    if picture.mode.startswith(("I", "F")):
        values = np.asarray(picture)
        if picture.mode == "F" or values.min() < 0 or values.max() >= 1 << 16:
            raise ValueError("32-bit pixels have no fixed range; save it with 8 or 16 bits")
        return values

    flags = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION
    values = cv2.imdecode(np.fromfile(path, np.uint8), flags)
    if values is None:
        raise ValueError("its 16-bit pixels are damaged")
    return values


def _eight_bits(values: Array, depth: int) -> Image.Image:
    return Image.fromarray(np.rint(values.clip(0) * np.float32(255 / ((1 << depth) - 1))).clip(0, 255).astype(np.uint8))


def _is_drawing(picture: Image.Image) -> bool:
    if picture.mode in ("RGBA", "LA") and np.mean(np.asarray(picture.getchannel("A")) == 0) > 0.9:
        return True
    return len(picture.getcolors(DRAWING_COLOURS) or ()) > 1


def _dicom(file: BinaryIO) -> Image.Image:
    """The first frame. Only the tags that describe the pixels are used, so no patient's detail can travel on."""
    import pydicom
    from pydicom.pixels import apply_color_lut, pixel_array

    try:
        header = pydicom.dcmread(file, stop_before_pixels=True)
        _check_size(header.Columns, header.Rows)
        file.seek(0)
        values, depth = pixel_array(file, index=0), header.BitsStored
        if header.PhotometricInterpretation == "PALETTE COLOR":
            values = apply_color_lut(values, header)
            depth = 8 * values.itemsize
        elif header.PhotometricInterpretation == "MONOCHROME1":
            values = (1 << depth) - 1 - values
    except (AttributeError, TypeError, KeyError, StopIteration, pydicom.errors.BytesLengthException) as error:
        raise ValueError("this DICOM file holds no whole picture") from error

    picture = _eight_bits(values, depth)
    picture.info["frames"] = int(header.get("NumberOfFrames") or 1)
    return picture
