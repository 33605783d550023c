"""Reading a sheet as people save it: CSV, TSV or xlsx, with every cell as text."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from cervibench.datasets.listing import MAX_ROWS
from cervibench.datasets.spelling import plain
from cervibench.errors import InputError

HEADER_WITHIN = 30  # rows
WORKBOOKS = (".xlsx", ".xlsm")
SHEETS = (".csv", ".tsv", ".txt", *WORKBOOKS)
Numbered = tuple[int, list[str]]


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]  # in lower case
    rows: list[tuple[int, dict[str, str]]]  # the row's number, and its cells by heading

    @property
    def headings(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.header)))

    @property
    def cells(self) -> list[dict[str, str]]:
        return [cells for _, cells in self.rows]

    def refuse_repeated(self, used: Iterable[str]) -> None:
        if twice := [name for name in used if self.header.count(name) > 1]:
            raise InputError(f"{self.path}: more than one column is called {twice[0]}")


class Start(NamedTuple):
    """A row that may be the header, and the rows under it."""

    header: list[str]
    body: Iterable[Numbered]
    width: int  # the header's filled cells


def read_rows(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), limit: int = MAX_ROWS
) -> list[tuple[int, dict[str, str]]]:
    """Those of a sheet that must have the `required` columns. Any other but the `optional` may stand twice."""
    table = read_table(path, required, limit)
    if not set(required) <= set(table.header):
        raise InputError(f"{path}: needs the columns {', '.join(required)}, but has {', '.join(table.headings)}")
    table.refuse_repeated([*required, *optional])
    return table.rows


def read_table(path: Path, wanted: Sequence[str], limit: int = MAX_ROWS) -> Table:
    """The rows under the header, without empty ones.

    The header is the first row that names all that is `wanted`, under any usual separator or on any worksheet.
    Failing that, it is the first full row of the widest table.
    """
    try:
        starts = [start for grid in _grids(path) if (start := _start(grid, wanted))]
        matching = [start for start in starts if set(wanted) <= set(start.header)]
        if len(matching) > 1 and path.suffix.lower() in WORKBOOKS:
            raise InputError(f"{path}: several worksheets have the columns {', '.join(wanted)}; keep one")
        if not starts:
            raise InputError(f"{path}: is empty")
        start = max(matching or starts, key=lambda start: start.width)
        return Table(path, start.header, _body(path, start, wanted if matching else (), limit))
    except (OSError, csv.Error, zipfile.BadZipFile, KeyError) as error:
        raise InputError(f"{path}: cannot be read as a sheet ({error})") from error


def number(text: str) -> float:
    """A number with a decimal point or comma."""
    return float(text.replace(",", "."))


def _start(grid: Iterable[Sequence[str]], wanted: Sequence[str]) -> Start | None:
    numbered = enumerate(([cell.strip() for cell in row] for row in grid), 1)
    top = list(islice(numbered, HEADER_WITHIN))
    headers = [list(map(plain, row)) for _, row in top]
    widths = [sum(map(bool, header)) for header in headers]
    if not any(widths):
        return None

    named = (at for at, header in enumerate(headers) if set(wanted) <= set(header))
    # A table that was saved with its index has no heading over its first column.
    full = (at for at, header in enumerate(headers) if widths[at] > 0 and widths[at] + (not header[0]) >= max(widths))
    at = next(chain(named, full))
    return Start(headers[at], chain(top[at + 1 :], numbered), widths[at])


def _body(path: Path, start: Start, wanted: Sequence[str], limit: int) -> list[tuple[int, dict[str, str]]]:
    header, rows = _numbered_repeats(start.header), []
    for number, row in start.body:
        if any(row[len(header) :]) and path.suffix.lower() not in WORKBOOKS:
            raise InputError(
                f"{path}, row {number}: has more cells than the header; quote text that holds the separator"
            )
        cells = {heading: cell for heading, cell in zip(header, row + [""] * len(header)) if heading}
        is_header_again = wanted and all(plain(cells[name]) == name for name in wanted)
        if any(row) and not is_header_again:
            rows.append((number, cells))
        if len(rows) > limit:
            raise InputError(f"{path}: has more rows than the limit of {limit:,}")
    return rows


def _numbered_repeats(header: Sequence[str]) -> list[str]:
    """A heading that stands again becomes `remark (2)`."""
    times = [header[: at + 1].count(heading) for at, heading in enumerate(header)]
    return [f"{heading} ({time})" if heading and time > 1 else heading for heading, time in zip(header, times)]


def _grids(path: Path) -> Iterator[Iterable[Sequence[str]]]:
    if path.suffix.lower() in WORKBOOKS:
        from cervibench.datasets.workbook import worksheets

        yield from worksheets(path)
        return
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: this kind of workbook is not read; save it as xlsx or CSV")
    from bs4 import UnicodeDammit

    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    for separator in ",;\t|":
        yield csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
