"""The tables and the chart that rank the methods on one task under one protocol."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import isnan
from typing import Any

import pandas as pd

from cervibench.evaluate.estimates import Estimate
from cervibench.evaluate.scoring import FROM_BEST, FROM_LEADER, OVER_CLINICAL, OVER_CONTROL
from cervibench.figures import charts
from cervibench.figures.columns import metric_term
from cervibench.figures.page import PageWriter
from cervibench.figures.table import Table, estimate_cell, table_of
from cervibench.report.names import ROLES
from cervibench.report.standing import Standing
from cervibench.report.verdicts import WHO_COMPETES
from cervibench.specs import RANDOM_SPLIT
from cervibench.wording import Term, joined_notes, quoted

FIRST_ROWS = 5
ROLE_COLOURS = dict(zip(ROLES, (*charts.COLOURS[:5], "#777777")))


def leaderboard(standing: Standing, page: PageWriter) -> None:
    metric, order, distinct = standing.metric, standing.ranking.order, standing.distinct
    per_patient = f"patient_{metric}"
    stored = {
        metric: _values(standing, metric),
        "95% interval": [interval_text(standing.estimate(each)) for each in order],
    }
    stored |= {name: _values(standing, name) for name in [*standing.rates, per_patient]}
    from_best = [standing.difference(method, FROM_BEST) for method in order]
    stored |= {FROM_BEST: [found.value for found in from_best], "joint interval": list(map(interval_text, from_best))}

    shown = estimates(standing, distinct, [metric])
    for comparison, rival in ((FROM_LEADER, "the best"), (OVER_CONTROL, "the best control")):
        shown[Term(f"minus {rival}")] = [
            estimate_cell(standing.difference(each, comparison), signed=True) for each in distinct
        ]
    shown |= estimates(standing, distinct, ["accuracy", *standing.rates, per_patient])

    caption = (
        f"Leaderboard: {standing.place}. In brackets are 95% intervals, and for the two differences joint intervals."
    )
    if not isnan(standing.estimate(standing.ranking.best).value):
        best, control = (quoted(standing.term(each)) for each in (standing.ranking.best, standing.ranking.control))
        caption += f" The best is {best} and the best control {control}. {WHO_COMPETES}"
    caption += " Accuracy and the other rates count pixels." * standing.task.segments
    page.table(
        f"{standing.name}_leaderboard", method_frame(standing, stored), caption, shown=method_table(standing, shown)
    )


def every_metric(standing: Standing, page: PageWriter) -> None:
    stored = {name: _values(standing, name) for name in standing.metrics}
    shown = method_table(standing, estimates(standing, standing.distinct, standing.metrics))
    caption = f"Every metric, with its 95% interval: {standing.place}."
    page.table(f"{standing.name}_metrics", method_frame(standing, stored), caption, folded=True, shown=shown)


def over_clinical(standing: Standing, page: PageWriter) -> None:
    methods = [name for name, method in standing.methods.items() if method.clinical and method.stages]
    if not methods:
        return
    gains = [standing.difference(method, OVER_CLINICAL) for method in methods]
    stored = {
        "method": [standing.methods[method].label for method in methods],
        standing.metric: [standing.estimate(method).value for method in methods],
        "less control_clinical": [gain.value for gain in gains],
        "95% interval": list(map(interval_text, gains)),
        "note": [standing.board.note(standing.methods[method]) for method in methods],
    }
    shown = {"method": map(standing.term, methods)} | estimates(standing, methods, [standing.metric])
    shown["minus the clinical control"] = [estimate_cell(gain, signed=True) for gain in gains]
    caption = (
        f"What the image adds to the clinical data: {standing.place}. These few comparisons are fixed in advance, so "
        "their 95% intervals are not widened as joint intervals are."
    )
    table = table_of(shown, map(standing.caveats, methods))
    page.table(f"{standing.name}_over_clinical", pd.DataFrame(stored), caption, shown=table)


def chart(standing: Standing, page: PageWriter) -> None:
    """Dots with intervals, the best on top."""
    methods, metric = standing.compared, metric_term(standing.metric)
    figure, (axes,) = charts.panels(1, 1, 8, 1.2 + 0.21 * len(methods))
    for role, colour in ROLE_COLOURS.items():
        if rows := [row for row, method in enumerate(methods) if standing.methods[method].role == role]:
            value, low, high = zip(*(standing.estimate(methods[row]) for row in rows))
            axes.hlines(rows, low, high, colour, "-", linewidth=1.2)
            axes.scatter(value, rows, 22, colour, label=ROLES[role], zorder=3)
    leaky = [standing.estimate(method, protocol=RANDOM_SPLIT).value for method in methods]
    axes.scatter(leaky, range(len(methods)), 22, "black", marker="x", linewidths=0.8, label="images split at random")

    labels, legend = standing.labels(methods)
    axes.set_yticks(range(len(methods)), labels)
    axes.set(xlabel=f"{metric.title}, with its 95% interval", ylim=(len(methods) - 0.5, -0.5), axisbelow=True)
    axes.grid(axis="x", color="#e5e5e5")
    figure.legend(loc="outside upper right", ncols=6)
    caption = f"{standing.place}: {which_methods(standing)}."
    page.figure(f"{standing.name}_chart", figure, caption, legend, map(standing.term, methods))


def which_methods(standing: Standing) -> str:
    """The rule by which `compared` is chosen."""
    return (
        f"{len(standing.compared)} of the {len(standing.distinct)} methods and controls, namely the best two, the best "
        "control, and the main method of each kind, which is fixed in advance"
    )


def estimates(standing: Standing, methods: Sequence[str], metrics: Sequence[str]) -> dict[Any, Any]:
    return {metric_term(metric): [standing.estimate(method, metric) for method in methods] for metric in metrics}


def method_frame(standing: Standing, columns: Mapping[str, Any]) -> pd.DataFrame:
    """For a CSV file: a row for each method, by its code name."""
    methods = [standing.methods[name] for name in standing.ranking.order]
    start = {"method": [method.label for method in methods], "kind": [method.role for method in methods]}
    notes = list(map(standing.board.note, methods))
    same_as = [standing.ranking.same_as.get(method.name, "") for method in methods]
    return pd.DataFrame({**start, **columns, "note": notes, "same_as": same_as})


def method_table(standing: Standing, columns: Mapping[Any, Any]) -> Table:
    """For readers: a row for each distinct method. It opens on the first ones, the controls and the user's own."""
    methods = standing.distinct
    notes = [joined_notes(standing.caveats(method), standing.twins(method)) for method in methods]
    roles = [standing.methods[method].role for method in methods]
    table = table_of({"method": map(standing.term, methods), **columns, "kind": [ROLES[role] for role in roles]}, notes)
    opened = {*methods[:FIRST_ROWS], *standing.decisive, *standing.with_role("control", "own", "reference")}
    rows = (
        replace(row, kind=role, folded=method not in opened) for row, role, method in zip(table.rows, roles, methods)
    )
    return replace(table, rows=tuple(rows))


def interval_text(found: Estimate) -> str:
    return "undefined" if isnan(found.low) else f"[{found.low:.3f}, {found.high:.3f}]"


def _values(standing: Standing, metric: str) -> list[float]:
    return [standing.estimate(method, metric).value for method in standing.ranking.order]
