"""How each method's score changes from protocol to protocol."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure

from cervibench.evaluate.estimates import Estimate
from cervibench.figures import charts

MARKERS = "xosD^vP"


def protocols_chart(
    methods: Sequence[str], estimates: Mapping[str, Sequence[Estimate]], metric: str, chance: float | None
) -> Figure:
    """A row for each method, in which a line leads down through the protocols of `estimates`."""
    figure, (axes,) = charts.panels(1, 1, 8.5, 1.1 + (0.12 + 0.075 * len(estimates)) * len(methods))
    rows, offsets = np.arange(len(methods)), np.linspace(-0.3, 0.3, len(estimates))
    for row in rows[::2]:
        axes.axhspan(row - 0.5, row + 0.5, color="#f3f3f3", linewidth=0, zorder=0)

    values = np.column_stack([[found.value for found in each] for each in estimates.values()])
    for row, own in zip(rows, values):
        known = np.isfinite(own)
        axes.plot(own[known], row + offsets[known], "-", color="#555555", linewidth=0.6)
    styles = zip(cycle(("#000000", *charts.COLOURS[:-1])), cycle(MARKERS))
    for (title, each), offset, (colour, marker) in zip(estimates.items(), offsets, styles):
        value, low, high = np.transpose(each)
        axes.hlines(rows + offset, low, high, colour, "-", linewidth=1, alpha=0.45)
        axes.scatter(value, rows + offset, 16, colour, marker=marker, linewidths=0.8, label=title, zorder=3)

    if chance is not None:
        axes.axvline(chance, color="#999999", linestyle=":", linewidth=0.8)
    axes.set_yticks(rows, methods)
    axes.set(xlabel=f"{metric}, with its 95% interval", ylim=(len(methods) - 0.5, -0.5))
    figure.legend(loc="outside upper right", ncols=min(len(estimates), 4))
    return figure
