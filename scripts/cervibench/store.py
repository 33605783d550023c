"""Arrays and pictures on disk, with checksums, so that damage is an error and never a wrong number."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from cervibench.arrays import Array
from cervibench.atomic import write_bytes
from cervibench.errors import DamagedFileError

FORMAT_VERSION = 1


def write_arrays(path: str | Path, arrays: Mapping[str, Any], key: str = "", compressed: bool = False) -> None:
    """Write an .npz file with its `format_version`. `key` says what it was made from and goes in the zip comment."""
    buffer = io.BytesIO()
    save = np.savez_compressed if compressed else np.savez
    save(buffer, allow_pickle=False, format_version=FORMAT_VERSION, **arrays)
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.comment = key.encode()
    write_bytes(path, buffer.getbuffer())


def read_arrays(path: str | Path, key: str | None = None) -> dict[str, Array]:
    """Read an .npz file. It counts as damaged if `key` is given and is not the one that it was written with."""
    try:
        with zipfile.ZipFile(path) as archive:
            if key is not None and archive.comment != key.encode():
                raise ValueError("made from other inputs")
            # Each member is read to its end, which is where its checksum is compared.
            arrays = {name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name))) for name in archive.namelist()}
        version = arrays.pop("format_version")
    except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise DamagedFileError(path, error) from error
    if version > FORMAT_VERSION:
        raise DamagedFileError(path, f"format {version} needs a later release")
    return arrays


def read_key(path: str | Path) -> str:
    with zipfile.ZipFile(path) as archive:
        return archive.comment.decode()


def encode_picture(picture: Array, compressed: bool = True) -> bytes:
    """A grey or RGB picture as PNG. Uncompressed, it is three times as large and seven times as fast to read."""
    import cv2

    unpacked = [cv2.IMWRITE_PNG_COMPRESSION, 0, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE]
    pixels = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR) if picture.ndim == 3 else picture
    return cv2.imencode(".png", pixels, [] if compressed else unpacked)[1].tobytes()


def decode_picture(content: bytes) -> Array:
    import cv2

    picture = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED) if content else None
    if picture is None:
        raise ValueError("not a whole PNG")
    return cv2.cvtColor(picture, cv2.COLOR_BGR2RGB) if picture.ndim == 3 else picture


def write_picture(path: str | Path, picture: Array, compressed: bool = True) -> None:
    write_bytes(path, encode_picture(picture, compressed))


def read_picture(path: str | Path) -> Array:
    """Read a picture that `write_picture` wrote."""
    try:
        return decode_picture(Path(path).read_bytes())
    except (OSError, ValueError) as error:
        raise DamagedFileError(path, error) from error
