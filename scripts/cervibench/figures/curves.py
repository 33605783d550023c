"""Charts of a classifier's predictions."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from sklearn.calibration import calibration_curve
from sklearn.metrics import confusion_matrix

from cervibench.arrays import Array
from cervibench.evaluate.curves import BAND_AT, mean_roc, roc_band
from cervibench.evaluate.metrics import Weights, scored_classes
from cervibench.evaluate.predictions import Predictions
from cervibench.figures.numbers import rounded


def roc(axes: Any, runs: Mapping[str, Predictions], title: str, weights: Callable[[Predictions], Weights]) -> None:
    """Each curve's area is the AUC of the tables. Its band comes from the bootstrap that `weights` gives."""
    for name, run in runs.items():
        if curve := mean_roc(run):
            (line,) = axes.plot(*curve, linewidth=1.2, label=f"{name}, AUC {rounded(curve.area)}")
            axes.fill_between(
                BAND_AT, *roc_band(run, weights(run)), facecolor=line.get_color(), alpha=0.13, linewidth=0
            )
    _unit_square(axes, title, "1 − specificity", "sensitivity")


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
