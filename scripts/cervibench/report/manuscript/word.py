"""The tables as a Word document."""

import io
import re
import zipfile
from collections.abc import Sequence
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm, Pt

from cervibench.figures import layout
from cervibench.figures.table import Cell, Table
from cervibench.report.manuscript.tables import Captioned
from cervibench.wording import as_note, capital

PAGE, MARGIN = (Cm(21), Cm(29.7)), Cm(2)
IN_TABLES = "TableText"
NOT_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")


def document(tables: Sequence[Captioned]) -> bytes:
    word = _empty_document()
    for number, each in enumerate(tables, 1):
        for part, block in enumerate(layout.column_blocks(each.table, (PAGE[0] - 2 * MARGIN) / Pt(1))):
            caption = word.add_paragraph()
            caption.add_run(f"Table {number}. ").bold = True
            caption.add_run(_text("Continued." if part else each.caption))
            caption.paragraph_format.keep_with_next = True
            _add_table(word, each.table, block)
            word.add_paragraph(_text(as_note([*each.marks, *each.table.legend])), IN_TABLES)
    return _without_times(word)


def _empty_document() -> Any:
    word = docx.Document()
    word.core_properties.author = word.core_properties.comments = ""
    section = word.sections[0]
    section.page_width, section.page_height = PAGE
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = MARGIN

    normal = word.styles["Normal"]
    normal.font.name, normal.font.size = "Times New Roman", Pt(10)
    normal.paragraph_format.space_before, normal.paragraph_format.space_after = Pt(16), Pt(4)
    small = word.styles.add_style(IN_TABLES, normal.type)
    small.base_style, small.font.size = normal, Pt(layout.FONT_SIZE)
    small.paragraph_format.space_before = small.paragraph_format.space_after = Pt(1.5)
    small.paragraph_format.line_spacing = 1
    return word


def _add_table(word: Any, table: Table, block: layout.Block) -> None:
    """Ruled above, below and under its headings, as journals have it."""
    added = word.add_table(0, len(block))
    added.autofit = False
    for target, column in zip(added.columns, block):
        target.width = Pt(column.width)
    padding = f'w:w="{20 * layout.PADDING}" w:type="dxa"'
    added._tbl.tblPr.find("{*}tblLayout").addnext(_xml("tblCellMar", f"<w:left {padding}/><w:right {padding}/>"))

    numeric, rows = table.numeric_columns(), [row.cells for row in table.rows]
    headings = tuple(Cell(capital(heading.title)) for heading in table.headings)
    for number, cells in enumerate([headings, *rows]):
        row = added.add_row()
        row._tr.get_or_add_trPr().extend(map(_xml, ["cantSplit"] if number else ["cantSplit", "tblHeader"]))
        sides = ["top"] * (number == 0) + ["bottom"] * (number in (0, len(rows)))
        rules = "".join(f'<w:{side} w:val="single" w:sz="6"/>' for side in sides)
        for target, column in zip(row.cells, block):
            target._tc.get_or_add_tcPr().append(_xml("tcBorders", rules))
            _fill(target.paragraphs[0], cells[column.number], column.stacked, right=column.number in numeric)
            target.paragraphs[0].paragraph_format.keep_with_next = len(rows) < 20


def _fill(paragraph: Any, cell: Cell, stacked: bool, right: bool) -> None:
    paragraph._p.style = IN_TABLES  # the public way searches all styles for each cell
    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if right else WD_ALIGN_PARAGRAPH.LEFT
    paragraph.add_run(_text(cell.text))
    if cell.signs:
        paragraph.add_run(cell.signs).font.superscript = True
    if cell.interval:
        paragraph.add_run(("\n" if stacked else " ") + cell.interval)


def _text(text: str) -> str:
    return NOT_IN_XML.sub(" ", text)


def _xml(tag: str, content: str = "") -> Any:
    """For what python-docx has no property."""
    return parse_xml(f"<w:{tag} {nsdecls('w')}>{content}</w:{tag}>")


def _without_times(word: Any) -> bytes:
    """So that the same tables give the same bytes."""
    saved, plain = io.BytesIO(), io.BytesIO()
    word.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(plain, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return plain.getvalue()
