"""A page's headings and sentences, and its folder of tables and figures with their captions and marks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pandas as pd
from matplotlib.figure import Figure

from cervibench.atomic import write_bytes
from cervibench.claims import Claims
from cervibench.export import write_csv
from cervibench.figures.latex import latex_table
from cervibench.figures.saving import save_figure
from cervibench.figures.table import Table, from_frame
from cervibench.wording import Term, joined_notes

FORMATS = {"table": ("csv", "tex"), "figure": ("png", "pdf")}


@dataclass(frozen=True, kw_only=True)
class Item:
    kind: Literal["heading", "paragraph", "table", "figure"]
    text: str  # of a table or figure, its caption
    name: str = ""  # of its files, or a heading's anchor
    terms: tuple[Term, ...] = ()  # the names that it uses
    lead: str = ""  # the words in bold with which a paragraph opens
    link: str = ""  # where those lead
    note: str = ""
    folded: bool = False  # closed when its page opens
    table: Table | None = None
    inches: float = 0  # a figure's width


@dataclass(frozen=True)
class Page:
    marks: tuple[str, ...]
    items: tuple[Item, ...]


class PageWriter:
    """Tables go out as CSV and LaTeX, figures as PNG and PDF. `file(name=, format=)` says where."""

    def __init__(
        self, file: Callable[..., Path], claims: Claims, marks: Iterable[str], anonymous: bool, dpi: int = 130
    ) -> None:
        self._file, self._claims, self._dpi = file, claims, dpi
        self.marks = tuple(marks)
        self.anonymous = anonymous  # no picture or name may be shown
        self.items: list[Item] = []

    def heading(self, anchor: str, title: str) -> None:
        self.items.append(Item(kind="heading", name=anchor, text=title))

    def paragraph(self, text: str, terms: Iterable[Term] = (), lead: str = "", link: str = "", note: str = "") -> None:
        self.items.append(Item(kind="paragraph", text=text, terms=tuple(terms), lead=lead, link=link, note=note))

    def table(
        self, name: str, frame: pd.DataFrame, caption: str, folded: bool = False, shown: Table | None = None
    ) -> None:
        """`frame` goes into the CSV file, with a row's own marks in a column `note`. Readers get `shown`."""
        shown = shown or from_frame(frame)
        csv, latex = self._add(Item(kind="table", name=name, text=caption, folded=folded, table=shown))
        notes = frame["note"] if "note" in frame else [""] * len(frame)
        write_csv(csv, frame.assign(note=[joined_notes(*self.marks, note) for note in notes]))
        write_bytes(latex, latex_table(shown, caption, self.marks).encode())

    def figure(
        self, name: str, figure: Figure, caption: str, notes: Iterable[str] = (), terms: Iterable[Term] = ()
    ) -> None:
        """The marks and the `notes` are written on the figure itself."""
        item = Item(kind="figure", name=name, text=caption, terms=tuple(terms), inches=float(figure.get_figwidth()))
        save_figure(figure, self._add(item), self._dpi, [*self.marks, *notes])

    def page(self) -> Page:
        return Page(self.marks, tuple(self.items))

    def _add(self, item: Item) -> list[Path]:
        files = [self._file(name=item.name, format=suffix) for suffix in FORMATS[item.kind]]
        self._claims.add(files)
        self.items.append(item)
        return files
