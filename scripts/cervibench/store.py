"""The files that jobs hand to one another: written whole or not at all, and checksummed, so that damage is an error."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from cervibench.arrays import Array
from cervibench.errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

FORMAT_VERSION = 1


class DamagedFileError(InputError):
    """A file that the pipeline wrote earlier is missing or does not match its checksum."""

    def __init__(self, path: str | Path, cause: object) -> None:
        super().__init__(
            f"{path} is missing or damaged ({cause}). Delete it and the data set's `cache` folder, then run again."
        )


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` once the block has succeeded."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def write_bytes(path: str | Path, content: Any) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content)


def write_json(path: str | Path, content: Any) -> None:
    write_bytes(path, json.dumps(content, indent=1).encode())


def pack(content: Any) -> Array:
    """JSON as an array, so that it can be stored with a checksum."""
    return np.array(json.dumps(content).encode())


def unpack(array: Array) -> Any:
    return json.loads(array.item())


def write_arrays(path: str | Path, arrays: Mapping[str, Any], key: str = "") -> None:
    """Write an .npz file with its `format_version`. `key` says what it was made from and goes in the zip comment."""
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, format_version=FORMAT_VERSION, **arrays)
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


def write_picture(path: str | Path, picture: Array, compressed: bool = True) -> None:
    """Write a grey or RGB picture as PNG. Uncompressed, it is three times as large and seven times as fast to read."""
    import cv2

    options = (
        [] if compressed else [cv2.IMWRITE_PNG_COMPRESSION, 0, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE]
    )
    pixels = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR) if picture.ndim == 3 else picture
    write_bytes(path, cv2.imencode(".png", pixels, options)[1])


def read_picture(path: str | Path) -> Array:
    """Read a picture that `write_picture` wrote."""
    import cv2

    try:
        picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
    except (OSError, cv2.error) as error:
        raise DamagedFileError(path, error) from error
    if picture is None:
        raise DamagedFileError(path, "not a whole PNG")
    return cv2.cvtColor(picture, cv2.COLOR_BGR2RGB) if picture.ndim == 3 else picture


@contextmanager
def table_writer(path: str | Path, schema: "pa.Schema") -> Iterator[Any]:
    """A Parquet writer with page checksums and the format version."""
    import pyarrow.parquet as pq

    schema = schema.with_metadata({"format_version": str(FORMAT_VERSION)})
    options = {"write_page_checksum": True, "use_dictionary": False, "write_statistics": False}
    with replacing(path) as partial, pq.ParquetWriter(partial, schema, **options) as writer:
        yield writer


def write_table(path: str | Path, frame: "pd.DataFrame") -> None:
    import pyarrow as pa

    table = pa.Table.from_pandas(frame, preserve_index=False)
    with table_writer(path, table.schema) as writer:
        writer.write_table(table)


def read_table(path: str | Path, columns: list[str] | None = None) -> "pa.Table":
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            return file.read(columns, use_threads=False)
    except (OSError, ValueError, pa.ArrowException) as error:
        raise DamagedFileError(path, error) from error


def read_frame(path: str | Path) -> "pd.DataFrame":
    return read_table(path).to_pandas()
