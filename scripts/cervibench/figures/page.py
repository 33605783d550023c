"""A folder of tables and figures, each with its caption and the marks that apply to it."""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from cervibench.atomic import replacing
from cervibench.claims import Claims
from cervibench.export import write_csv, write_latex

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = {"table": ("csv", "tex"), "figure": ("png", "pdf")}


@dataclass(frozen=True, kw_only=True)
class Item:
    kind: Literal["table", "figure"]
    name: str
    caption: str
    section: str
    folded: bool = False  # closed when its page opens
    columns: tuple[str, ...] = ()
    cells: tuple[tuple[Any, ...], ...] = ()


@dataclass(frozen=True)
class Page:
    marks: tuple[str, ...]
    items: tuple[Item, ...]


class PageWriter:
    """Tables go out as CSV and LaTeX, figures as PNG and PDF. `file(name=, format=)` says where."""

    def __init__(self, file: Callable[..., Path], claims: Claims, marks: Iterable[str], anonymous: bool) -> None:
        self._file, self._claims = file, claims
        self.marks = tuple(marks)
        self.anonymous = anonymous  # no picture or name may be shown
        self.section = ""
        self.items: list[Item] = []

    def table(self, name: str, frame: pd.DataFrame, caption: str, folded: bool = False) -> None:
        """A row's own marks go in a column `note`."""
        notes = list(frame["note"]) if "note" in frame else [""] * len(frame)
        if not any(notes):
            frame = frame.drop(columns="note", errors="ignore")
        cells = tuple(map(tuple, frame.to_dict("split", index=False)["data"]))
        item = Item(
            kind="table",
            name=name,
            caption=caption,
            section=self.section,
            folded=folded,
            columns=tuple(frame.columns),
            cells=cells,
        )

        csv, latex = self._add(item)
        write_csv(csv, frame.assign(note=["; ".join(filter(None, [*self.marks, note])) for note in notes]))
        write_latex(latex, frame, f"{caption} {_as_note(self.marks)}")

    def figure(self, name: str, figure: Figure, caption: str, notes: Iterable[str] = ()) -> None:
        """The marks, and the `notes` of the methods shown, are written on the figure itself."""
        write_marks(figure, "", [*self.marks, *notes])
        png, pdf = self._add(Item(kind="figure", name=name, caption=caption, section=self.section))
        with replacing(png) as partial:
            figure.savefig(partial, format="png", dpi=130)
        figure.set_layout_engine("none")
        with replacing(pdf) as partial:
            figure.savefig(partial, format="pdf", metadata={"CreationDate": None})

    def page(self) -> Page:
        return Page(self.marks, tuple(self.items))

    def _add(self, item: Item) -> list[Path]:
        files = [self._file(name=item.name, format=suffix) for suffix in FORMATS[item.kind]]
        self._claims.add(files)
        self.items.append(item)
        return files


def write_marks(figure: Figure, text: str, marks: Iterable[str]) -> None:
    """Below the figure."""
    lines = textwrap.wrap(f"{text} {_as_note(marks)}".strip(), int(figure.get_figwidth() * 17))
    if lines:
        figure.set_figheight(figure.get_figheight() + 0.14 * len(lines))
        figure.supxlabel("\n".join(lines), fontsize=7, color="#8a4b00")


def _as_note(marks: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(filter(None, marks)))
    return f"Note: {'; '.join(distinct)}." if distinct else ""
