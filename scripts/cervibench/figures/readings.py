"""The chart of a paper's readings."""

import textwrap
from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from cervibench.figures.charts import COLOURS, panels

READING, UNSEEN, PUBLISHED, CHANCE = COLOURS[0], COLOURS[1], COLOURS[4], "#555555"


def readings_chart(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """A panel for each table, from the columns title, emphasis, apart, value, low, high, chance and published."""
    everything = pd.concat(tables.values()).drop_duplicates("title").sort_values("apart", kind="stable")
    heights = {title: -number for number, title in enumerate(everything["title"])}
    figure, cells = panels(1, len(tables), 1.9 + 2.6 / len(tables), 1.2 + 0.36 * len(heights))
    for axes, (title, rows) in zip(cells, tables.items()):
        _panel(axes, rows.assign(y=rows["title"].map(heights)))
        axes.set(title=title, ylim=(0.5 - len(heights), 0.5), yticks=[])

    cells[0].set_yticks(list(heights.values()), [textwrap.fill(title, 42) for title in heights])
    for label, emphasis in zip(cells[0].get_yticklabels(), everything["emphasis"]):
        label.set_fontweight("bold" if emphasis else "normal")
    legend = {line.get_label(): line for axes in cells for line in axes.get_legend_handles_labels()[0]}
    figure.legend(legend.values(), legend, loc="outside upper right", ncols=len(legend))
    return figure


def _panel(axes: Any, rows: pd.DataFrame) -> None:
    for apart, part in rows.groupby("apart"):
        colour, label = (UNSEEN, "ours, on unseen patients") if apart else (READING, "ours, as published")
        axes.hlines(part["y"], part["low"], part["high"], colour, "-", linewidth=1.6)
        axes.scatter(part["value"], part["y"], 22, colour, label=label, zorder=3)
    if rows["chance"].notna().any():
        label = "chance, or the majority rate"
        axes.scatter(rows["chance"], rows["y"], 170, CHANCE, marker="|", linewidths=1.3, label=label, zorder=4)
    if rows["published"].notna().any():
        axes.axvline(rows["published"].iloc[0], color=PUBLISHED, linestyle="--", linewidth=1.1, label="published")
    axes.hlines(rows["y"], 0, 1, "#eeeeee", "-", transform=axes.get_yaxis_transform(), zorder=0)
    axes.locator_params(axis="x", nbins=4)
    axes.margins(x=0.08)
