"""The learning curves' table and figure."""

import pandas as pd

from cervibench.claims import Claims
from cervibench.datasets.dataset import Dataset
from cervibench.figures import charts
from cervibench.figures.page import PageWriter
from cervibench.report.contents import CurvePage

NAME = "learning_curve"
ACROSS = 3  # panels


def write_learning_curves(data: Dataset, curves: pd.DataFrame, claims: Claims) -> CurvePage:
    folder, tasks = data.folder, curves.groupby("task", sort=False)
    page = PageWriter(
        lambda name, format: folder.file(folder.paths.learning_curve, format=format),
        claims,
        data.summary.marks,
        anonymous=False,
    )
    page.section = "Learning curves"

    figure, panels = charts.panels(-(-len(tasks) // ACROSS), min(len(tasks), ACROSS), 3.6, 3)
    colours = dict(zip(curves["method"].unique(), charts.COLOURS * len(curves)))
    for axes, (task, rows) in zip(panels, tasks):
        for method, points in rows.groupby("method", sort=False):
            axes.plot(
                points["patients"], points["value"], marker="o", markersize=3, color=colours[method], label=method
            )
            axes.fill_between(
                points["patients"], points["ci_low"], points["ci_high"], color=colours[method], alpha=0.15, linewidth=0
            )
        axes.set(
            title=f"{data.name}: {task}", xlabel="training patients", ylabel=rows["metric"].iloc[0], xlim=(0, None)
        )
        axes.legend(loc="lower right")
    for axes in panels[len(tasks) :]:
        axes.set_axis_off()

    caption = (
        "Each method on a share of each training fold's patients, with its 95% interval on the same unseen patients."
    )
    page.figure(NAME, figure, caption, curves["note"])
    page.table(NAME, curves, "The curves' figures. Patients and images are means over the training folds.", folded=True)
    return CurvePage(data.name, page.page())
