"""Charts, in the colours of Okabe and Ito, which colour-blind readers can tell apart."""

import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cervibench.arrays import Array
from cervibench.images import resize

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000")
SHOWN_SIDE = 300  # pixels
DASHES = ("-", "--", "-.", ":", "-", "--", "-.")
mpl.rcParams.update(
    {
        "axes.prop_cycle": f"cycler(color={COLOURS}, linestyle={DASHES})",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 9,
        "axes.titley": 1.0,
        "font.size": 8.5,
        "legend.fontsize": 7.5,
        "legend.frameon": False,
        "text.parse_math": False,  # users' labels are text
    }
)


def panels(rows: int, columns: int, width: float, height: float, least_width: float = 4.5) -> tuple[Figure, Any]:
    """A figure with a flat array of axes, each about `width` by `height` inches."""
    figure = Figure((max(columns * width, least_width), rows * height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False).ravel()


def bars(axes: Any, frame: pd.DataFrame, title: str, first_colour: int = 0) -> None:
    """Accuracies: a group of bars for each row, a bar for each column."""
    width = 0.8 / frame.shape[1]
    for index, column in enumerate(frame):
        colour = COLOURS[(first_colour + index) % len(COLOURS)]
        axes.bar(np.arange(len(frame)) - 0.4 + (index + 0.5) * width, frame[column], width, color=colour, label=column)
    axes.set_xticks(range(len(frame)), frame.index)
    axes.set(title=title, ylabel="accuracy", ylim=(0, 1.18), yticks=[0, 0.25, 0.5, 0.75, 1])
    axes.legend(loc="upper center", ncols=min(frame.shape[1], 4))


def gallery(rows: Sequence[Sequence[tuple[str, Array]]]) -> Figure:
    """Rows of (title, picture)."""
    columns = max(map(len, rows))
    width = min(2.2, 10 / columns)
    tallest = max(min(picture.shape[0] / picture.shape[1], 1) for row in rows for _, picture in row)
    lines = max(len(_wrapped(title, width).splitlines()) for row in rows for title, _ in row)
    figure, cells = panels(len(rows), columns, width, width * tallest + 0.1 + 0.13 * lines)
    figure.set_layout_engine("compressed", h_pad=0.06)
    for axes in cells:
        axes.set_axis_off()
    for number, row in enumerate(rows):
        for axes, (title, picture) in zip(cells[number * columns :], row):
            show(axes, picture, _wrapped(title, width))
            axes.set(adjustable="datalim", box_aspect=tallest)  # so that a narrow picture leaves room for its title
    return figure


def show(axes: Any, picture: Array, title: str) -> None:
    factor = min(1, SHOWN_SIDE / max(picture.shape))
    small = resize(picture, *(max(1, round(side * factor)) for side in picture.shape[1::-1]))
    axes.imshow(small, cmap="gray", vmin=0, vmax=255, interpolation="none")
    axes.set_title(title, fontsize=7.5, pad=3)
    axes.set_axis_off()


def _wrapped(title: str, width: float) -> str:
    return "\n".join(textwrap.fill(line, int(width * 15)) for line in title.splitlines())
