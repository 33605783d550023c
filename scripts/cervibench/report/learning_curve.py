"""The learning curves' table and figure."""

from collections.abc import Sequence

import pandas as pd

from cervibench.claims import Claims
from cervibench.datasets.dataset import Dataset
from cervibench.figures import charts
from cervibench.figures.columns import metric_term
from cervibench.figures.footnotes import Footnotes
from cervibench.figures.page import PageWriter
from cervibench.figures.table import from_frame
from cervibench.report.contents import CurvePage
from cervibench.report.names import Names
from cervibench.specs import Method
from cervibench.wording import capital

NAME = "learning_curve"
ACROSS = 3  # panels


def write_learning_curves(
    data: Dataset, curves: pd.DataFrame, methods: Sequence[Method], names: Names, claims: Claims
) -> CurvePage:
    terms = {method.label: method.term for method in methods}
    task_terms = {task.name: names.task(data, task) for task in data.summary.tasks}
    caveats = curves["method"].map({method.label: method.caveats for method in methods})
    footnotes = Footnotes(caveats)
    folder, tasks = data.folder, curves.assign(note=caveats).groupby("task", sort=False)
    page = PageWriter(
        lambda name, format: folder.file(folder.paths.learning_curve, format=format),
        claims,
        data.summary.marks,
        anonymous=False,
    )
    page.heading("learning-curves", "Learning curves")

    figure, panels = charts.panels(-(-len(tasks) // ACROSS), min(len(tasks), ACROSS), 3.6, 3)
    colours = dict(zip(curves["method"].unique(), charts.COLOURS * len(curves)))
    for axes, (task, rows) in zip(panels, tasks):
        for method, points in rows.groupby("method", sort=False):
            label = footnotes.label(terms[method].title, points["note"].iloc[0])
            axes.plot(points["patients"], points["value"], marker="o", markersize=3, color=colours[method], label=label)
            axes.fill_between(
                points["patients"], points["ci_low"], points["ci_high"], color=colours[method], alpha=0.15, linewidth=0
            )
        axes.set(
            title=capital(task_terms[task].title),
            xlabel="training patients",
            ylabel=metric_term(rows["metric"].iloc[0]).title,
            xlim=(0, None),
        )
        axes.legend(loc="lower right")
    for axes in panels[len(tasks) :]:
        axes.set_axis_off()

    caption = (
        "Each method on a share of each training fold's patients, with its 95% interval on the same unseen patients."
    )
    page.figure(NAME, figure, caption, footnotes.legend, terms.values())
    in_words = curves.assign(task=curves["task"].map(task_terms), method=curves["method"].map(terms), note=caveats)
    caption = "The curves' figures. Patients and images are means over the training folds."
    page.table(NAME, curves, caption, folded=True, shown=from_frame(in_words, keys=2))
    return CurvePage(data.name, page.page())
