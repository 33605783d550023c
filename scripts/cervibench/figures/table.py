"""A table as a reader sees it, whether on a page, in LaTeX or in Word."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import repeat
from math import isnan
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from cervibench.evaluate.estimates import Estimate
from cervibench.figures.columns import metric_term
from cervibench.figures.footnotes import Footnotes
from cervibench.figures.numbers import p_text, rounded
from cervibench.wording import Term, capital

INTERVAL = ["ci_low", "ci_high"]


@dataclass(frozen=True)
class Cell:
    text: str
    number: float | None = None  # by which it is sorted
    interval: str = ""
    term: Term | None = None
    signs: str = ""  # of its footnotes


@dataclass(frozen=True)
class Row:
    cells: tuple[Cell, ...]
    kind: str = ""  # the method's role
    folded: bool = False  # hidden when its page opens


@dataclass(frozen=True)
class Table:
    headings: tuple[Term, ...]
    rows: tuple[Row, ...]
    legend: tuple[str, ...] = ()
    keys: int = 1  # the leading columns that name a row

    def numeric_columns(self) -> set[int]:
        return {column for row in self.rows for column, cell in enumerate(row.cells) if cell.number is not None}

    def terms(self, with_folded: bool = False) -> list[Term]:
        rows = [row for row in self.rows if with_folded or not row.folded]
        return [*self.headings, *(cell.term for row in rows for cell in row.cells if cell.term)]


def table_of(columns: Mapping[Any, Iterable[object]], notes: Iterable[str] = (), keys: int = 1) -> Table:
    """A heading is a `Term` or a text. `notes` has one for each row, or none."""
    notes, headings = list(notes), tuple(each if isinstance(each, Term) else Term(each) for each in columns)
    noted = next((at for at, heading in enumerate(headings[:keys]) if heading.title in ("method", "item")), 0)
    footnotes, rows = Footnotes(notes), []
    for values, note in zip(zip(*columns.values(), strict=True), notes or repeat("")):
        cells = list(map(cell_of, values))
        cells[noted] = replace(cells[noted], signs=footnotes.signs(note))
        rows.append(Row(tuple(cells)))
    return Table(headings, tuple(rows), footnotes.legend, keys)


def from_frame(frame: pd.DataFrame, keys: int = 1) -> Table:
    """With metrics in words, `ci_low` and `ci_high` in the cell before them, and `note` as footnotes."""
    columns: dict[str, list[Any]] = frame.to_dict("list")
    notes = columns.pop("note", [])
    if INTERVAL[0] in columns:
        before = frame.columns[frame.columns.get_loc(INTERVAL[0]) - 1]
        columns[before] = list(map(Estimate, columns[before], *map(columns.pop, INTERVAL), strict=True))

    for row, metric in enumerate(columns.get("metric", [])):
        columns["metric"][row] = Term("p value") if metric == "p" else metric_term(metric)
        for values in columns.values() if metric == "p" else ():
            value = values[row].value if isinstance(values[row], Estimate) else values[row]
            values[row] = p_cell(value) if isinstance(value, float) else value
    return table_of({metric_term(name): values for name, values in columns.items()}, notes, keys)


def cell_of(value: object) -> Cell:
    match value:
        case Cell():
            return value
        case Term():
            return Cell(capital(value.title) if not value.code else value.title, term=value)
        case Estimate():
            return estimate_cell(value)
        case bool() | np.bool_():
            return Cell("yes" if value else "no")
        case int() | np.integer():
            return Cell(f"{value:,}", float(value))
        case Real():
            return Cell(rounded(float(value)), float(value))
    return Cell("" if value is None else str(value))


def estimate_cell(found: Estimate, signed: bool = False) -> Cell:
    interval = "" if isnan(found.low) else f"[{rounded(found.low)}, {rounded(found.high)}]"
    return Cell(rounded(found.value, signed), float(found.value), interval)


def p_cell(p: float) -> Cell:
    return Cell(p_text(p), float(p))
