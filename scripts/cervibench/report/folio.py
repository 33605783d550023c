"""A folder of tables and figures, each with its caption and the marks that apply to it."""

import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from cervibench.export import write_csv, write_latex
from cervibench.store import pack, read_arrays, unpack, write_arrays

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INDEX = "index.npz"


class Folio:
    """Tables go out as CSV and LaTeX, figures as PNG and PDF. `close` writes the index that the report reads."""

    def __init__(self, folder: Path, marks: Iterable[str], anonymous: bool) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.marks, self.anonymous = folder, list(marks), anonymous
        self.section = ""
        self.items: list[dict[str, Any]] = []

    def table(self, name: str, frame: pd.DataFrame, caption: str, folded: bool = False) -> None:
        """A row's own marks go in a column `note`. A `folded` table is closed when its page opens."""
        notes = list(frame["note"]) if "note" in frame else [""] * len(frame)
        if not any(notes):
            frame = frame.drop(columns="note", errors="ignore")
        marked = frame.assign(note=["; ".join(filter(None, [*self.marks, note])) for note in notes])
        write_csv(self.folder / f"{name}.csv", marked)
        write_latex(self.folder / f"{name}.tex", frame, f"{caption} {self._marked()}")
        self._add("table", name, caption, folded=folded, **frame.to_dict("split", index=False))

    def figure(self, name: str, figure: "Figure", caption: str, notes: Iterable[str] = ()) -> None:
        """The marks, and the `notes` of the methods shown, are written on the figure itself."""
        lines = textwrap.wrap(self._marked(notes), int(figure.get_figwidth() * 17))
        if lines:
            figure.set_figheight(figure.get_figheight() + 0.14 * len(lines))
            figure.supxlabel("\n".join(lines), fontsize=7, color="#8a4b00")
        figure.savefig(self.folder / f"{name}.png", dpi=130)
        figure.set_layout_engine("none")
        figure.savefig(self.folder / f"{name}.pdf", metadata={"CreationDate": None})
        self._add("figure", name, caption)

    def close(self, **facts: Any) -> None:
        write_arrays(self.folder / INDEX, {"index": pack({"items": self.items, "marks": self.marks, **facts})})

    def _marked(self, notes: Iterable[str] = ()) -> str:
        marks = list(dict.fromkeys(filter(None, [*self.marks, *notes])))
        return f"Note: {'; '.join(marks)}." if marks else ""

    def _add(self, kind: str, name: str, caption: str, **content: Any) -> None:
        self.items.append({"kind": kind, "name": name, "caption": caption, "section": self.section, **content})


def read_folio(folder: str | Path) -> dict[str, Any]:
    return unpack(read_arrays(Path(folder, INDEX))["index"])
