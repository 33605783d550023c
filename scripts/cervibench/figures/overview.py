"""The two charts that open a report: how images are split, and how many there are."""

import textwrap
from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from cervibench.figures.charts import COLOURS, panels

# For each of the five patients of the sketch, which of their three images are tested.
SKETCHES = {
    "Images split at random: a method can recognise the patient": [
        [0, 1, 0],
        [0, 0, 0],
        [1, 0, 0],
        [0, 0, 0],
        [0, 0, 1],
    ],
    "Patients kept apart: it meets someone new": [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [1, 1, 1]],
}


def split_sketch(width: float) -> Figure:
    figure, cells = panels(2, 1, width, 0.95)
    for axes, (title, patients) in zip(cells, SKETCHES.items()):
        tested = np.array(patients, bool)
        places = 4 * np.arange(len(tested))[:, None] + np.arange(3)
        for side, label, colour, marker in (
            (~tested, "learnt from", COLOURS[0], "s"),
            (tested, "tested on", COLOURS[1], "D"),
        ):
            axes.scatter(
                places[side], np.zeros(side.sum()), 70, colour, marker=marker, label=f"an image that is {label}"
            )
        axes.set_xticks(places[:, 1], [f"patient {number + 1}" for number in range(len(tested))])
        axes.set_title(title, loc="left")
        axes.set(yticks=[])
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    figure.legend(*cells[0].get_legend_handles_labels(), loc="outside lower left", ncols=2)
    return figure


def counts_chart(datasets: Mapping[str, Mapping[str, int]], width: float) -> Figure:
    """For each data set, a bar for each class."""
    bars = [len(classes) for classes in datasets.values()]
    figure, cells = panels(len(bars), 1, width, 0.35 + (0.4 + 0.2 * sum(bars)) / len(bars))
    cells[0].get_gridspec().set_height_ratios(bars)
    most = max(count for classes in datasets.values() for count in classes.values())
    for axes, (title, classes) in zip(cells, datasets.items()):
        names = [textwrap.fill(name, 28, max_lines=2, placeholder="…") for name in classes]
        drawn = axes.barh(range(len(names)), list(classes.values()), 0.7, color=COLOURS[0], tick_label=names)
        axes.bar_label(drawn, fmt="{:,.0f}", padding=3)
        axes.set_title(title, loc="left")
        axes.set(xlim=(0, 1.15 * most), ylim=(len(names) - 0.5, -0.5), xticks=[])
        axes.spines["bottom"].set_visible(False)
    cells[-1].set_xlabel("images")
    return figure
