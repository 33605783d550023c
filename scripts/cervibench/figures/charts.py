"""Charts, in the colours of Okabe and Ito, which colour-blind readers can tell apart."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve
from sklearn.metrics import confusion_matrix

from cervibench.arrays import Array
from cervibench.evaluate.curves import mean_roc
from cervibench.evaluate.metrics import scored_classes
from cervibench.evaluate.predictions import Predictions
from cervibench.evaluate.statistics import Friedman
from cervibench.images import resize

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000")
ROLE_COLOURS = dict(zip(("paper", "general", "reference", "own", "ablation"), COLOURS), control="#777777")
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
        "pdf.fonttype": 42,
        "text.parse_math": False,  # users' labels are text
    }
)


def panels(rows: int, columns: int, width: float, height: float) -> tuple[Figure, Any]:
    """A figure with a flat array of axes, each about `width` by `height` inches."""
    figure = Figure((max(columns * width, 4.5), rows * height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False).ravel()


def roc(axes: Any, runs: Mapping[str, Predictions], title: str) -> None:
    """Each curve's area is the AUC of the tables."""
    for name, run in runs.items():
        if curve := mean_roc(run):
            axes.plot(*curve, label=f"{name}, AUC {curve.area:.2f}")
    _unit_square(axes, title, "1 − specificity", "sensitivity")
    axes.legend(loc="lower right")


def calibration(axes: Any, runs: Mapping[str, Predictions], title: str) -> None:
    """The share of positives against the mean score, in ten bins; a bin with under 2% of the rows is left out."""
    for name, run in runs.items():
        actual, score = _one_against_rest(run)
        score = score.clip(0, 1)  # a sum of probabilities can pass 1 in its last digit
        shares, means = calibration_curve(actual, score, n_bins=10, strategy="uniform")
        sizes = np.unique(np.searchsorted(np.linspace(0, 1, 11)[1:-1], score), return_counts=True)[1]
        kept = sizes >= 0.02 * len(score)
        axes.plot(means[kept], shares[kept], marker="o", markersize=3, label=name)
    _unit_square(axes, title, "score", "share of positives")


def _one_against_rest(run: Predictions) -> tuple[Array, Array]:
    kept = scored_classes(run.truth, len(run.classes))
    return np.eye(len(run.classes), dtype=bool)[run.truth][:, kept].ravel(), run.scores[:, kept].ravel()


def _unit_square(axes: Any, title: str, across: str, up: str) -> None:
    axes.plot([0, 1], [0, 1], color="#bbbbbb", linestyle="-", linewidth=0.7, zorder=0)
    axes.set(title=title, xlabel=across, ylabel=up, xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])


def confusion(axes: Any, run: Predictions, title: str) -> None:
    """Counts, as the mean over the repeats."""
    size = len(run.classes)
    counts = confusion_matrix(run.truth, run.predicted, labels=range(size)) / len(set(run.repeat))
    axes.imshow(counts, cmap="Blues", vmin=0)
    for (row, column), count in np.ndenumerate(counts if size <= 12 else counts[:0]):
        colour = "white" if count > counts.max() / 2 else "black"
        axes.text(column, row, f"{count:.0f}", ha="center", va="center", color=colour, fontsize=8)
    names = [name[:20].replace("_", " ") for name in run.classes]
    axes.set_xticks(range(size), names, rotation=40 if size > 2 else 0, ha="right" if size > 2 else "center")
    axes.set_yticks(range(size), names)
    axes.set(title=title, xlabel="predicted", ylabel="truth")


def bars(axes: Any, frame: pd.DataFrame, title: str, first_colour: int = 0) -> None:
    """Accuracies: a group of bars for each row, a bar for each column."""
    width = 0.8 / frame.shape[1]
    for index, column in enumerate(frame):
        colour = COLOURS[(first_colour + index) % len(COLOURS)]
        axes.bar(np.arange(len(frame)) - 0.4 + (index + 0.5) * width, frame[column], width, color=colour, label=column)
    axes.set_xticks(range(len(frame)), frame.index)
    axes.set(title=title, ylabel="accuracy", ylim=(0, 1.18), yticks=[0, 0.25, 0.5, 0.75, 1])
    axes.legend(loc="upper center", ncols=min(frame.shape[1], 4))


def leaderboard(axes: Any, rows: pd.DataFrame, metric: str) -> None:
    """Dots with intervals, best on top, from the columns method, role, value, ci_low, ci_high and random_split."""
    rows = rows.assign(y=-np.arange(len(rows)))
    for role, part in rows.groupby("role"):
        axes.hlines(part["y"], part["ci_low"], part["ci_high"], ROLE_COLOURS[role], "-", linewidth=1.2)
        axes.scatter(part["value"], part["y"], 22, ROLE_COLOURS[role], label=role, zorder=3)
    axes.scatter(rows["random_split"], rows["y"], 22, "black", "x", linewidths=0.8, label="images split at random")
    axes.set_yticks(rows["y"], rows["method"])
    axes.set_xlabel(f"{metric}, patients kept apart, with its 95% interval")
    axes.grid(axis="x", color="#e5e5e5")
    axes.set_axisbelow(True)


def critical_difference(names: Sequence[str], test: Friedman) -> Figure:
    """Mean ranks, best on the left. A thick line joins methods that the Nemenyi test does not tell apart."""
    order, k = np.argsort(test.ranks, kind="stable"), len(names)
    ranks = test.ranks[order]
    reach = np.searchsorted(ranks, ranks + test.critical_difference, side="right") - 1
    cliques = [(i, j) for i, j in enumerate(reach) if j > i and (i == 0 or j > reach[i - 1])]
    top, half = 0.45 * len(cliques) + 0.8, (k + 1) // 2
    figure, (axes,) = panels(1, 1, 8, 1.1 + 0.19 * (top + half))
    for level, (first, last) in enumerate(cliques, 1):
        axes.plot([ranks[first] - 0.02, ranks[last] + 0.02], [-0.45 * level] * 2, "-", color=COLOURS[0], linewidth=3)
    for place, index in enumerate(order):
        left = place < half
        depth, edge = -top - (place if left else k - 1 - place), 1 if left else k
        axes.plot([ranks[place], ranks[place], edge], [0, depth, depth], "-", color="#444444", linewidth=0.7, zorder=1)
        label, side = f"{names[index]} ({ranks[place]:.2f})", "right" if left else "left"
        axes.annotate(label, (edge, depth), (-4 if left else 4, 0), textcoords="offset points", ha=side, va="center")
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    axes.xaxis.tick_top()
    axes.set(xlim=(0.98, k + 0.02), ylim=(-top - half + 0.5, 0), yticks=[], xticks=range(1, k + 1, 1 + k // 20))
    axes.set_title(f"Mean rank over {test.blocks} blocks; critical difference {test.critical_difference:.2f}", pad=22)
    return figure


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
    return figure


def show(axes: Any, picture: Array, title: str) -> None:
    factor = min(1, 300 / max(picture.shape))
    small = resize(picture, *(max(1, round(side * factor)) for side in picture.shape[1::-1]))
    axes.imshow(small, cmap="gray", vmin=0, vmax=255, interpolation="none")
    axes.set_title(title, fontsize=7.5, pad=3)
    axes.set_axis_off()


def _wrapped(title: str, width: float) -> str:
    return "\n".join(textwrap.fill(line, int(width * 15)) for line in title.splitlines())
