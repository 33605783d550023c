"""Tables on disk: Parquet with page checksums and the format version."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from cervibench.arrays import Array
from cervibench.atomic import replacing
from cervibench.errors import DamagedFileError, InputError
from cervibench.store import FORMAT_VERSION

if TYPE_CHECKING:
    import pandas as pd


def write_frame(path: str | Path, frame: pd.DataFrame) -> None:
    table = pa.Table.from_pandas(frame, preserve_index=False)
    with _writer(path, table.schema) as writer:
        writer.write_table(table)


def read_table(path: str | Path, columns: list[str] | None = None) -> pa.Table:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            return file.read(columns, use_threads=False)
    except (OSError, ValueError, pa.ArrowException) as error:
        raise DamagedFileError(path, error) from error


def read_frame(path: str | Path) -> pd.DataFrame:
    return read_table(path).to_pandas()


def write_values(path: str | Path, parts: Iterable[Mapping[str, Array]]) -> None:
    """A stage's values as one table: a column per number, `name` for a single one and `name[i]` for a vector's.

    Each part has `image` and, per value, an array with a row per image. One part is in memory at a time.
    """
    tables = (_as_table(part) for part in parts if len(part["image"]))
    first = next(tables, pa.table({"image": pa.array([], pa.string())}))
    with _writer(path, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            if table.schema != first.schema:
                raise InputError(f"the stage {Path(path).stem} gives different names or lengths for different images")
            writer.write_table(table)


def read_values(path: str | Path) -> dict[str, Array]:
    """The table that `write_values` wrote: `image`, and a matrix per value."""
    table = read_table(path)
    grouped: dict[str, list[Array]] = {}
    for name, column in zip(table.column_names[1:], table.columns[1:]):
        grouped.setdefault(name.rpartition("[")[0] or name, []).append(column.to_numpy())
    values = {name: np.column_stack(columns) for name, columns in grouped.items()}
    return {"image": np.array(table["image"].to_pylist(), str), **values}


def _as_table(arrays: Mapping[str, Array]) -> pa.Table:
    columns: dict[str, Array] = {}
    for name, values in arrays.items():
        vectors = np.ascontiguousarray(values.T)
        columns |= {name: values} if values.ndim == 1 else {f"{name}[{i}]": v for i, v in enumerate(vectors)}
    return pa.table(columns)


@contextmanager
def _writer(path: str | Path, schema: pa.Schema) -> Iterator[Any]:
    schema = schema.with_metadata({"format_version": str(FORMAT_VERSION)})
    options = {"write_page_checksum": True, "use_dictionary": False, "write_statistics": False}
    with replacing(path) as partial, pq.ParquetWriter(partial, schema, **options) as writer:
        yield writer
