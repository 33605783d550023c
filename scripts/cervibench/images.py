"""Reading users' pictures, and the conversions that every stage shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from cervibench.arrays import Array
from cervibench.errors import InputError

MAX_PIXELS = 80_000_000
FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "GIF")


@contextmanager
def opened(path: str | Path) -> Iterator[Image.Image]:
    """Open a picture after checking its size from the header. Any failure to decode it becomes an InputError."""
    try:
        # Given a path, Pillow would map a TIFF into memory, which garbles one that has an EXIF turn.
        with Path(path).open("rb") as file, Image.open(file, formats=FORMATS) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            yield picture
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: has more pixels than the limit of {MAX_PIXELS:,}") from error
    except FileNotFoundError as error:
        raise InputError(f"{path}: does not exist") from error
    except UnidentifiedImageError as error:
        raise InputError(f"{path}: is empty, or is not one of {', '.join(FORMATS)}") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{path}: cannot be read as a picture ({error})") from error


def read_image(path: str | Path) -> Array:
    """Read a picture as upright RGB uint8. 16-bit values are scaled to 8 bits and transparency is dropped."""
    return read_reduced(path, None)[0]


def read_reduced(path: str | Path, longest: int | None) -> tuple[Array, tuple[int, int], int]:
    """Read a picture no larger than `longest` a side; also return its full upright (width, height) and EXIF turn.

    A large JPEG is decoded at a half, a quarter or an eighth of its size where that is enough.
    """
    with opened(path) as picture:
        turn = picture.getexif().get(ExifTags.Base.Orientation, 1)
        width, height = stored = picture.size
        # Pillow reports a TIFF's size upright already.
        if turn in (5, 6, 7, 8) and picture.format != "TIFF":
            width, height = height, width
        factor = min(1.0, longest / max(stored)) if longest else 1.0
        picture.draft(None, (max(1, round(stored[0] * factor)), max(1, round(stored[1] * factor))))
        ImageOps.exif_transpose(picture, in_place=True)
        rgb = _eight_bit_rgb(picture)
    return resize(rgb, max(1, round(width * factor)), max(1, round(height * factor))), (width, height), turn


def _eight_bit_rgb(picture: Image.Image) -> Array:
    if picture.mode in ("I", "F"):
        raise ValueError("32-bit pixels have no fixed range; save it with 8 or 16 bits")
    if picture.mode.startswith("I;16"):
        return cv2.cvtColor(np.rint(np.asarray(picture) / 257).astype(np.uint8), cv2.COLOR_GRAY2RGB)
    return np.array(picture if picture.mode == "RGB" else picture.convert("RGB"))


def to_gray(rgb: Array) -> Array:
    """BT.601 luma."""
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)


def resize(picture: Array, width: int, height: int) -> Array:
    """Resample: by area when shrinking, which avoids aliasing, and linearly otherwise."""
    if picture.shape[:2] == (height, width):
        return picture
    shrinks = width * height < picture.shape[0] * picture.shape[1]
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def centre_square(picture: Array, side: int) -> Array:
    """Crop the largest central square and resize it to `side`."""
    height, width = picture.shape[:2]
    short = min(height, width)
    top, left = (height - short) // 2, (width - short) // 2
    return resize(picture[top : top + short, left : left + short], side, side)
