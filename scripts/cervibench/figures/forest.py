"""A narrow chart of estimates, which can be read on a phone or in a journal's column."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

from cervibench.evaluate.estimates import Estimate
from cervibench.figures.charts import COLOURS, panels
from cervibench.figures.numbers import rounded

MARKERS = "osD^vPX"
LINE, LETTERS = 0.145, 16  # inches a line, and letters an inch


class Point(NamedTuple):
    series: str
    estimate: Estimate
    signs: str = ""  # of its footnotes


class Group(NamedTuple):
    label: str
    points: Sequence[Point]


def forest(groups: Sequence[Group], measure: str, width: float, differences: bool = False) -> Figure:
    """Each group's label stands above its points, and each point's value beside it."""
    labels = [textwrap.wrap(group.label, int(LETTERS * (width - 0.2))) or [""] for group in groups]
    series = list(dict.fromkeys(point.series for group in groups for point in group.points))
    lines = sum(len(label) + len(group.points) + 0.6 for label, group in zip(labels, groups))
    in_a_row = len(series) if sum(len(name) + 6 for name in series) < LETTERS * width else 1
    legend_lines = 0 if len(series) < 2 else 1 + len(series) // in_a_row
    figure, (axes,) = panels(1, 1, width, 0.55 + LINE * (lines + legend_lines), least_width=0)

    values, handles, y = {}, {}, 0.0
    for label, group in zip(labels, groups):
        axes.axhline(y, color="#dddddd", linestyle="-", linewidth=0.6)
        axes.text(
            0, y + 0.2, "\n".join(label), transform=axes.get_yaxis_transform(), va="top", size=7.5, in_layout=False
        )
        y += len(label) + 0.7
        if differences:
            axes.plot([0, 0], [y - 0.45, y + len(group.points) - 0.1], "-", color="#555555", linewidth=0.8)
        for name, found, signs in group.points:
            style = series.index(name) % len(MARKERS)
            axes.plot([found.low, found.high], [y, y], "-", color=COLOURS[style], linewidth=1.3)
            (handles[name],) = axes.plot(found.value, y, MARKERS[style], color=COLOURS[style], markersize=4)
            values[y] = rounded(found.value, signed=differences) + (f" [{signs}]" if signs else "")
            y += 1
        y -= 0.1

    axes.yaxis.tick_right()
    axes.set_yticks(list(values), list(values.values()), size=7.5)
    axes.tick_params(axis="y", length=0)
    axes.locator_params(axis="x", nbins=5)
    axes.spines["left"].set_visible(False)
    axes.set(xlabel=measure, ylim=(y, 0))
    if legend_lines:
        figure.legend(handles.values(), handles, loc="outside upper left", ncols=in_a_row, handletextpad=0.1)
    return figure
