"""A stage's values as one table: a column per number, `name` for a single one and `name[i]` for a vector's."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from cervibench.arrays import Array
from cervibench.errors import InputError
from cervibench.store import read_arrays, read_table, table_writer


def gather(shards: Sequence[str], out: Path) -> None:
    """Join the shards' files, one in memory at a time."""
    tables = (_as_table(arrays) for arrays in map(read_arrays, shards) if len(arrays["image"]))
    first = next(tables, pa.table({"image": pa.array([], pa.string())}))
    with table_writer(out, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            if table.schema != first.schema:
                raise InputError(f"the stage {out.stem} gives different names or lengths for different images")
            writer.write_table(table)


def read_values(path: Path) -> dict[str, Array]:
    """The table as `runner.stack` gives it: `image`, and a matrix per value."""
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
