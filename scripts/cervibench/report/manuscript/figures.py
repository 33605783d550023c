"""The manuscript's figures, each as wide as a journal's column."""

import textwrap

from cervibench.figures import charts, curves
from cervibench.figures.columns import metric_term
from cervibench.figures.forest import Group, Point, forest
from cervibench.figures.page import PageWriter
from cervibench.report.manuscript.choice import Shown
from cervibench.specs import LEAK_FREE

WIDTH, DPI = 85 / 25.4, 300
LETTERS, LEGEND_LINE = 44, 0.135  # in a line of the legend, and its height in inches


def write_figures(shown: Shown, page: PageWriter) -> None:
    standing = shown.standing
    name = f"{standing.data.name}_{standing.name}"
    _scores(shown, name, page)
    if not standing.task.segments:
        _curves(shown, name, page)


def _scores(shown: Shown, name: str, page: PageWriter) -> None:
    """Away from the training images, each score stands beside the method's own in cross-validation."""
    standing, metric = shown.standing, metric_term(shown.standing.metric).title
    compared = [each for each in shown.task if each is standing or each.board.protocol == LEAK_FREE]
    labels, legend = standing.labels(shown.methods)
    groups = [
        Group(
            label,
            [Point(each.protocol_term.title, each.estimate(method)) for each in compared if method in each.methods],
        )
        for label, method in zip(labels, shown.methods)
    ]
    caption = f"{metric} of each method, with its 95% interval: {standing.place}; {shown.size}."
    caption += " Beside it stands the result of cross-validation." * (len(compared) > 1)
    page.figure(f"{name}_{standing.metric}", forest(groups, metric, WIDTH), caption, legend)


def _curves(shown: Shown, name: str, page: PageWriter) -> None:
    standing = shown.standing
    labels, legend = standing.labels(shown.methods)
    runs = {textwrap.fill(label, LETTERS - 11): standing.runs[method] for label, method in zip(labels, shown.methods)}
    height = WIDTH + LEGEND_LINE * sum(label.count("\n") + 1.4 for label in runs)
    where = f"{standing.place}; {shown.size}."
    where += " Each class counts against the rest." * (len(standing.task.classes) > 2)

    figure, (axes,) = charts.panels(1, 1, WIDTH, height, least_width=0)
    curves.roc(axes, runs, "", standing.scorer.weights_of)
    figure.legend(loc="outside upper left")
    page.figure(f"{name}_roc", figure, f"ROC curves, with 95% bands: {where}", legend)

    figure, (axes,) = charts.panels(1, 1, WIDTH, height, least_width=0)
    curves.calibration(axes, runs, "")
    figure.legend(loc="outside upper left")
    caption = f"Calibration, as the share of positives in ten bins of the score; bins under 2% are left out: {where}"
    page.figure(f"{name}_calibration", figure, caption, legend)
