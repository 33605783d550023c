"""An xlsx file's cells, as the text that its author sees."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl

EXACT_BELOW = 1e15  # a spreadsheet keeps 15 digits
PADDED = re.compile(r'((?:"[^"]*"|\\.)*)(0+)')  # a number format such as 000 or "P"000


def worksheets(path: Path) -> Iterator[Iterator[list[str]]]:
    content = io.BytesIO(path.read_bytes())
    with zipfile.ZipFile(content) as archive:
        sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
        has_merged_cells = any(b"mergeCell " in archive.read(name) for name in sheets)

    # Only the slower way of reading knows of merged cells.
    for sheet in openpyxl.load_workbook(content, read_only=not has_merged_cells, data_only=True).worksheets:
        if has_merged_cells:
            _fill_merged_cells(sheet)
        else:
            sheet.reset_dimensions()
        yield _rows(sheet)


def _fill_merged_cells(sheet: Any) -> None:
    """A cell that spans several rows belongs to each of them."""
    for area in list(sheet.merged_cells.ranges):
        sheet.unmerge_cells(area.coord)
        top = sheet.cell(area.min_row, area.min_col)
        for row in range(area.min_row + 1, area.max_row + 1):
            sheet.cell(row, area.min_col, top.value).number_format = top.number_format


def _rows(sheet: Any) -> Iterator[list[str]]:
    """A number keeps its first look throughout its column, so that a change of format does not make two ids of one."""
    looks: dict[tuple[int, str], str] = {}
    for row in sheet.iter_rows():
        texts = [_text(cell.value) for cell in row]
        for column, cell in enumerate(row):
            if cell.data_type == "n" and texts[column].isdigit():
                texts[column] = looks.setdefault((column, texts[column]), _padded(texts[column], cell.number_format))
        yield texts


def _text(value: object) -> str:
    if isinstance(value, int | float) and abs(value) >= EXACT_BELOW:
        return f"{value:.5E}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def _padded(digits: str, number_format: str) -> str:
    found = PADDED.fullmatch(number_format)
    return re.sub(r'["\\]', "", found[1]) + digits.zfill(len(found[2])) if found else digits
