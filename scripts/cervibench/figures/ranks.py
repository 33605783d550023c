"""A Friedman–Nemenyi test as tables and a diagram."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cervibench.evaluate.statistics import Friedman, nemenyi
from cervibench.figures.charts import COLOURS, panels
from cervibench.figures.footnotes import Footnotes
from cervibench.figures.page import PageWriter
from cervibench.figures.table import p_cell, table_of
from cervibench.wording import Term, joined_notes


def rank_test(
    page: PageWriter, name: str, methods: Sequence[Term], test: Friedman, about: str, notes: Sequence[str]
) -> None:
    """`about` says which methods and blocks these are; `notes` has one note per method."""
    footnotes = Footnotes(notes)
    labels = [footnotes.label(method.title, note) for method, note in zip(methods, notes)]
    caption = (
        f"Mean ranks. A thick line joins methods that the Nemenyi test does not tell apart at the 5% level. {about}"
    )
    page.figure(f"{name}_critical_difference", critical_difference(labels, test), caption, footnotes.legend, methods)

    row = {"blocks": test.blocks, "χ²": test.chi2, "p": test.p, "Iman–Davenport F": test.f, "p of F": test.p_f}
    frame = pd.DataFrame([{**row, "critical difference": test.critical_difference, "verdict": test.verdict}])
    shown: dict[str, Any] = {"blocks": [test.blocks], "chi-square": [test.chi2], "p value": [p_cell(test.p)]}
    shown |= {"Iman–Davenport F": [test.f], "p value of F": [p_cell(test.p_f)]}
    shown |= {"critical difference": [test.critical_difference], "finding": [test.verdict]}
    attributed = [f"{method.title}: {note}" for method, note in zip(methods, notes) if note]
    note = joined_notes(*(attributed if len(set(notes)) > 1 else notes))
    caption = "The Friedman test, of whether any of the diagram's methods differ. It does not say which."
    page.table(f"{name}_friedman", frame.assign(note=note), caption, folded=True, shown=table_of(shown, [note]))

    codes, pairs = [method.code or method.title for method in methods], nemenyi(test)
    frame = pd.DataFrame({"method": codes, "mean rank": test.ranks, **dict(zip(codes, pairs)), "note": notes})
    shown = {
        "method": [f"{number}. {method.title}" for number, method in enumerate(methods, 1)],
        "mean rank": test.ranks,
    }
    shown |= {str(number): map(p_cell, column) for number, column in enumerate(pairs, 1)}
    caption = "Mean ranks, and the Nemenyi p value of each pair."
    page.table(f"{name}_nemenyi", frame, caption, folded=True, shown=table_of(shown, notes))


def critical_difference(names: Sequence[str], test: Friedman) -> Figure:
    """Mean ranks, best on the left. A thick line joins methods that the Nemenyi test does not tell apart."""
    order, k = np.argsort(test.ranks, kind="stable"), len(names)
    ranks = test.ranks[order]
    reach = np.searchsorted(ranks, ranks + test.critical_difference, side="right") - 1
    cliques = [(i, j) for i, j in enumerate(reach) if j > i and (i == 0 or j > reach[i - 1])]
    top, half = 0.45 * len(cliques) + 0.8, (k + 1) // 2
    figure, (axes,) = panels(1, 1, 9.5, 1.1 + 0.19 * (top + half))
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
