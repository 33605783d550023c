"""Reading a sheet as people save it: CSV, TSV or xlsx, with every cell as text."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from cervibench.datasets.listing import MAX_ROWS, plain
from cervibench.errors import InputError

HEADER_WITHIN = 30  # rows


def read_rows(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), limit: int = MAX_ROWS
) -> list[tuple[int, dict[str, str]]]:
    """The rows under the header, as (row number, cells by lower-case column name), without empty rows.

    The header is the first row that names all of `required`, under any usual separator or on any worksheet.
    A name may stand twice unless it is `required` or `optional`.
    """
    try:
        found = []
        for grid in _grids(path):
            numbered = enumerate(([_text(cell) for cell in row] for row in grid), 1)
            for _, row in islice(numbered, HEADER_WITHIN):
                header = [plain(cell) for cell in row]
                if set(required) <= set(header):
                    if twice := [name for name in (*required, *optional) if header.count(name) > 1]:
                        raise InputError(f"{path}: more than one column is called {twice[0]}")
                    found.append(_body(path, header, numbered, limit))
                    break
    except (OSError, csv.Error, zipfile.BadZipFile, KeyError) as error:
        raise InputError(f"{path}: cannot be read as a sheet ({error})") from error
    if len(found) > 1:
        raise InputError(f"{path}: several worksheets have the columns {', '.join(required)}; keep one")
    if not found:
        raise InputError(f"{path}: none of the first {HEADER_WITHIN} rows has the columns {', '.join(required)}")
    return found[0]


def _body(
    path: Path, header: list[str], numbered: Iterable[tuple[int, list[str]]], limit: int
) -> list[tuple[int, dict[str, str]]]:
    rows = []
    for number, row in numbered:
        if any(row[len(header) :]) and path.suffix.lower() != ".xlsx":
            raise InputError(
                f"{path}, row {number}: has more cells than the header; quote text that holds the separator"
            )
        if any(row) and [plain(cell) for cell in row] != header:
            rows.append((number, dict(zip(header, row + [""] * len(header)))))
        if len(rows) > limit:
            raise InputError(f"{path}: has more rows than the limit of {limit:,}")
    return rows


def _grids(path: Path) -> Iterator[Iterable[Sequence[Any]]]:
    if path.suffix.lower() == ".xlsx":
        import openpyxl

        for sheet in openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True):
            sheet.reset_dimensions()
            yield sheet.iter_rows(values_only=True)
        return
    from bs4 import UnicodeDammit

    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    for separator in ",;\t|":
        yield csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell).strip()


def number(text: str) -> float:
    """A number with a decimal point or comma."""
    return float(text.replace(",", "."))
