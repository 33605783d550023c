"""Fitting a table to a printed page. Lengths are in points, for a font of `FONT_SIZE`."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from cervibench.figures.table import Cell, Table
from cervibench.wording import capital

FONT_SIZE, LINE, PADDING = 8, 9.5, 3  # the padding is on each side of a cell
LONGEST_WORD = 70  # a longer one may be broken anywhere
LEAST_FOR_PROSE = 80
ROW_GAP = 2.5
# In ems: no less than in Computer Modern, which is wider than the fonts of most journals.
EMS = {
    **dict.fromkeys(" .,:;!'|[]ijlf", 0.34),
    **dict.fromkeys("()-trsI", 0.43),
    **dict.fromkeys("0123456789/*aceogz", 0.54),
    **dict.fromkeys("bdhknpquvxy", 0.6),
    **dict.fromkeys("MW", 1.1),
}
OTHER, WIDE = 0.89, 1.05


class Column(NamedTuple):
    number: int  # in the table
    width: float  # with the padding
    stacked: bool  # its intervals stand below their values


Block = list[Column]  # those that fit side by side


@cache
def width_of(text: str) -> float:
    return FONT_SIZE * sum(EMS.get(each, WIDE if unicodedata.east_asian_width(each) == "W" else OTHER) for each in text)


def _in_one_line(cell: Cell) -> str:
    return " ".join(filter(None, [cell.text + cell.signs, cell.interval]))


def column_blocks(table: Table, page_width: float) -> list[Block]:
    """As few as will do, each with the key columns."""
    least, most = zip(*(_limits(table, column) for column in range(len(table.headings))))
    keys, others = list(range(table.keys)), range(table.keys, len(least))
    groups = [keys.copy()]
    for column in others:
        if len(groups[-1]) > len(keys) and sum(least[each] for each in (*groups[-1], column)) > page_width:
            groups.append(keys.copy())
        groups[-1].append(column)

    blocks = []
    for group in groups:
        widths = _shared([(least[each], most[each]) for each in group], page_width)
        blocks.append([Column(each, width, _is_stacked(table, each, width)) for each, width in zip(group, widths)])
    return blocks


def row_blocks(table: Table, block: Block, page_height: float) -> Iterator[range]:
    """Rows that fit below one another, under their headings."""

    def height(cells: Sequence[Cell]) -> float:
        return ROW_GAP + LINE * max(_lines(cells[column.number], column) for column in block)

    room = page_height - height([Cell(heading.title) for heading in table.headings])
    start, used = 0, 0.0
    for number, row in enumerate(table.rows):
        if used and used + height(row.cells) > room:
            yield range(start, number)
            start, used = number, 0
        used += height(row.cells)
    yield range(start, len(table.rows))


def _is_stacked(table: Table, column: int, width: float) -> bool:
    cells = (row.cells[column] for row in table.rows)
    return any(cell.interval and width_of(_in_one_line(cell)) + 2 * PADDING > width + 0.01 for cell in cells)


def _limits(table: Table, column: int) -> tuple[float, float]:
    """The least width at which a column can be read, and the most that it can use."""
    cells, heading = [row.cells[column] for row in table.rows], table.headings[column].title
    words = capital(heading).split()
    words += [word for cell in cells for word in (cell.text + cell.signs).split()]
    longest = max((min(width_of(word), LONGEST_WORD + FONT_SIZE) for word in words), default=0)
    whole = max((width_of(_in_one_line(cell)) for cell in cells), default=0)

    if any(cell.number is not None for cell in cells):
        least = max(longest, *(width_of(part) for cell in cells for part in (cell.text, cell.interval)))
    else:
        least = max(longest, min(whole, LEAST_FOR_PROSE))
    return least + 2 * PADDING, max(least, whole, width_of(heading) / 2) + 2 * PADDING


def _shared(limits: Sequence[tuple[float, float]], page_width: float) -> list[float]:
    least, most = map(sum, zip(*limits))
    if least >= page_width:
        return [low * page_width / least for low, _ in limits]
    share = min(1, (page_width - least) / (most - least)) if most > least else 0
    return [low + share * (high - low) for low, high in limits]


def _lines(cell: Cell, column: Column) -> int:
    width = column.width - 2 * PADDING
    lines, used = 1 + (column.stacked and bool(cell.interval)), 0.0
    for word in map(width_of, (cell.text + cell.signs).split()):
        if used and used + word > width:
            lines, used = lines + 1, 0
        lines += int((word - 0.01) // width)
        used += word % width + width_of(" ")
    return lines
