"""Tables in LaTeX, for the booktabs package alone. One that is too wide or too long is continued in a further one."""

import math
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from cervibench.figures import layout
from cervibench.figures.layout import FONT_SIZE, LINE, PADDING, ROW_GAP, Block
from cervibench.figures.table import Cell, Table
from cervibench.wording import as_note, capital

ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": "$|$", '"': "''"}
    | {"<": "$<$", ">": "$>$", "≥": r"$\ge$", "≤": r"$\le$", "×": r"$\times$", "−": "$-$", "–": "--", "†": r"\dag{}"}
    | {"²": "$^2$", "µ": r"$\mu$", "“": "``", "”": "''", "’": "'"}
)
FLOATS_AT_A_TIME = 8  # LaTeX can hold back only so many
RULES_AND_SKIPS, CAPTION_LINE = 50, 14.5


class Paper(NamedTuple):
    """The room for text, in points."""

    width: float
    height: float


NARROWEST = Paper(345, 540)  # of LaTeX's standard classes


def latex_table(table: Table, caption: str, marks: Iterable[str], paper: Paper = NARROWEST) -> str:
    note = as_note([*marks, *table.legend])
    caption_lines = math.ceil(1.5 * layout.width_of(f"Table 00: {caption}") / paper.width)
    note_lines = math.ceil(1.15 * layout.width_of(note) / paper.width)
    room = paper.height - RULES_AND_SKIPS - CAPTION_LINE * caption_lines - LINE * note_lines

    blocks = layout.column_blocks(table, paper.width)
    parts = [(block, rows) for block in blocks for rows in layout.row_blocks(table, block, room)]
    lines = []
    for number, (block, rows) in enumerate(parts):
        lines += [r"\clearpage"] if number and not number % FLOATS_AT_A_TIME else []
        lines += [
            r"\begin{table}[!htbp]",
            r"\addtocounter{table}{-1}\caption{Continued.}" if number else rf"\caption{{{escaped(caption)}}}",
            rf"\smallskip\centering\fontsize{{{FONT_SIZE}}}{{{LINE}}}\selectfont\setlength{{\tabcolsep}}{{{PADDING}pt}}",
            *_tabular(table, block, rows, paper.width),
            rf"\par\smallskip\raggedright {escaped(note)}\par",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def escaped(text: str) -> str:
    return " ".join(map(_word, text.split()))


def _word(word: str) -> str:
    printable = [character for character in word if unicodedata.category(character) != "Cc"]
    if layout.width_of(word) <= layout.LONGEST_WORD + FONT_SIZE:
        return "".join(printable).translate(ESCAPES)
    breaks = ("" if unicodedata.category(character)[0] == "M" else r"\allowbreak{}" for character in printable)
    return "".join(before + character.translate(ESCAPES) for before, character in zip(breaks, printable))


def _tabular(table: Table, block: Block, rows: range, page_width: float) -> list[str]:
    numeric = table.numeric_columns()
    sides = [r"\raggedleft" if column.number in numeric else r"\raggedright" for column in block]

    def line(cells: list[Cell]) -> str:
        texts = (f"{side} {_cell(cells[column.number], column.stacked)}" for side, column in zip(sides, block))
        return " & ".join(texts) + r"\tabularnewline"

    shares = (math.floor(1e4 * column.width / page_width) / 1e4 for column in block)
    columns = "".join(rf"p{{\dimexpr{share}\linewidth-2\tabcolsep\relax}}" for share in shares)
    return [
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        line([Cell(capital(heading.title)) for heading in table.headings]),
        r"\midrule",
        f"\\addlinespace[{ROW_GAP}pt]\n".join(line(list(table.rows[number].cells)) for number in rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]


def _cell(cell: Cell, stacked: bool) -> str:
    text = escaped(cell.text) + (rf"\textsuperscript{{{escaped(cell.signs)}}}" if cell.signs else "")
    between = r"\par " if stacked else " "
    return between.join(filter(None, [text, escaped(cell.interval)]))
