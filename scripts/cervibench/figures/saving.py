"""Writing a figure to its files, with its marks and with a glyph for each of its characters."""

import textwrap
from collections.abc import Iterable
from pathlib import Path

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from cervibench.atomic import replacing
from cervibench.figures import fonts
from cervibench.wording import as_note

NO_FONT = "no installed font has some of these characters. Install Noto, delete this file and run again"


def save_figure(
    figure: Figure, files: Iterable[str | Path], dpi: int, marks: Iterable[str] = (), text: str = ""
) -> None:
    """`text` and the `marks` are written below it. Each file's suffix gives its format."""
    marks = list(marks)
    everything = "".join([text, *marks, *(each.get_text() for each in figure.findobj(Text))])
    further = fonts.cover(fonts.beyond_usual(everything))
    _write_below(figure, f"{text} {as_note([*marks, NO_FONT if further.missing else ''])}".strip())

    for file in further.files.values():
        font_manager.fontManager.addfont(file)
    for each in figure.findobj(Text) if further.files else ():
        each.set_fontfamily([fonts.USUAL, *further.files])

    # Journals want TrueType fonts, but Matplotlib cannot embed every further font as one.
    with mpl.rc_context({"pdf.fonttype": 3 if further.files else 42}):
        for path in map(Path, files):
            metadata = {"CreationDate": None} if path.suffix == ".pdf" else None
            with replacing(path) as partial:
                figure.savefig(partial, format=path.suffix[1:], dpi=dpi, metadata=metadata)
            figure.set_layout_engine("none")


def _write_below(figure: Figure, text: str) -> None:
    lines = textwrap.wrap(text, int(figure.get_figwidth() * 17))
    if lines:
        figure.set_figheight(figure.get_figheight() + 0.125 * len(lines))
        figure.supxlabel("\n".join(lines), x=0.01, ha="left", fontsize=7, color="#8a4b00")
