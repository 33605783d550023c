"""A task's figures from protocol to protocol, and from subgroup to subgroup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from cervibench.evaluate.estimates import Estimate
from cervibench.evaluate.scoring import LEAKAGE_GAP
from cervibench.evaluate.subgroups import FEWEST, columns_of, subgroup_of
from cervibench.figures.columns import metric_term
from cervibench.figures.page import PageWriter
from cervibench.figures.protocols import protocols_chart
from cervibench.figures.table import Table, estimate_cell, table_of
from cervibench.report.anonymity import FEWEST_SHOWN, shown_name
from cervibench.report.leaderboard import interval_text, method_frame, method_table
from cervibench.report.standing import Standing, TaskStandings
from cervibench.specs import BY_SITE, HOLDOUT, LEAK_FREE, RANDOM_SPLIT, Column
from cervibench.wording import Term, plural

NEAREST = {RANDOM_SPLIT: 0, LEAK_FREE: 1, HOLDOUT: 2}  # to the training images
GAP = Term("leakage gap", "how much higher a method scores with images split at random than with patients kept apart")
TOO_FEW = f"A figure is undefined unless it rests on {FEWEST} patients of each class that it counts."


@dataclass(frozen=True, kw_only=True)
class SubgroupResult:
    column: str
    subgroup: str
    patients: int
    images: int
    method: str
    estimates: dict[str, Estimate]  # by metric


def across_protocols(home: Standing, task: TaskStandings, page: PageWriter) -> None:
    metric = metric_term(home.metric).title
    standings = sorted(task.all, key=lambda each: NEAREST.get(each.board.protocol, len(NEAREST)))
    order, distinct = home.ranking.order, home.distinct

    stored: dict[str, object] = {
        each.board.protocol: [each.estimate(method).value for method in order] for each in standings
    }
    gaps = {method: home.estimate(method, protocol=LEAKAGE_GAP) for method in order}
    stored |= {
        LEAKAGE_GAP: [gap.value for gap in gaps.values()],
        "95% interval": list(map(interval_text, gaps.values())),
    }
    shown: dict[Term, object] = {each.protocol_term: list(map(each.estimate, distinct)) for each in standings}
    shown[GAP] = [estimate_cell(gaps[method], signed=True) for method in distinct]
    caption = f"{metric} under each way of splitting the images, with 95% intervals."
    page.table(
        f"{home.name}_leakage", method_frame(home, stored), caption, folded=True, shown=method_table(home, shown)
    )

    if task.further:
        labels, legend = home.labels(home.compared)
        estimates = {each.protocol_term.title: list(map(each.estimate, home.compared)) for each in standings}
        figure = protocols_chart(labels, estimates, metric, chance=None if home.task.segments else 0.5)
        caption = f"How each method's {metric} changes as the test images move away from the training images."
        notes = [*legend, *(mark for each in standings for mark in each.board.marks)]
        page.figure(f"{home.name}_protocols", figure, caption, notes, (each.protocol_term for each in standings))


def by_subgroup(standing: Standing, scores: pd.DataFrame, page: PageWriter) -> None:
    wanted = {standing.ranking.best, standing.ranking.control, *standing.with_role("reference", "own")}
    methods = [method for method in standing.distinct if method in wanted]

    def write(name: str, columns: Sequence[Column], caption: str) -> None:
        results = list(subgroup_results(standing, scores, columns, methods, page.anonymous))
        shown = subgroup_table(standing, results, [standing.metric, *standing.rates])
        page.table(f"{standing.name}_{name}", _as_frame(standing, results), caption, shown=shown)

    columns = columns_of(standing.data, standing.board.protocol)
    if standing.board.protocol == BY_SITE:
        write("sites", [columns.pop(0)], "Each site, tested on what the others have taught, with 95% intervals.")
    if columns:
        write("subgroups", columns, f"Subgroups, with 95% intervals: {standing.place}. {TOO_FEW}")


def subgroup_results(
    standing: Standing, scores: pd.DataFrame, columns: Sequence[Column], methods: Sequence[str], anonymous: bool
) -> Iterator[SubgroupResult]:
    data, board = standing.data, standing.board
    of_board = scores[(scores["task"] == board.task.name) & (scores["protocol"] == board.protocol)]
    found = {
        (row.column, row.subgroup, row.method, row.metric): Estimate(row.value, row.ci_low, row.ci_high)
        for row in of_board[of_board["method"].isin(methods)].itertuples()
    }
    for column in columns:
        for name, samples in board.samples.groupby(subgroup_of(data.samples, column), observed=True):
            patients = samples["patient"].nunique()
            for method in () if anonymous and patients < FEWEST_SHOWN else methods:
                yield SubgroupResult(
                    column=column.name,
                    subgroup=shown_name(column, name, data, anonymous),
                    patients=patients,
                    images=len(samples),
                    method=method,
                    estimates={metric: found[column.name, name, method, metric] for metric in standing.metrics},
                )


def subgroup_table(standing: Standing, results: Sequence[SubgroupResult], metrics: Sequence[str]) -> Table:
    columns: dict[object, Sequence[object]] = {
        "subgroup": [f"{result.column}: {result.subgroup}" for result in results],
        "method": [standing.term(result.method) for result in results],
    }
    columns |= {metric_term(metric): [result.estimates[metric] for result in results] for metric in metrics}
    columns[plural(standing.names.unit(standing.data))] = [result.patients for result in results]
    columns["images"] = [result.images for result in results]
    return table_of(columns, (standing.caveats(result.method) for result in results), keys=2)


def _as_frame(standing: Standing, results: Sequence[SubgroupResult]) -> pd.DataFrame:
    rows = []
    for result in results:
        method, main = standing.methods[result.method], result.estimates[standing.metric]
        start = (result.column, result.subgroup, result.patients, result.images, method.label)
        rates = [result.estimates[rate].value for rate in standing.rates]
        rows.append((*start, main.value, interval_text(main), *rates, standing.board.note(method)))
    names = [
        "column",
        "subgroup",
        "patients",
        "images",
        "method",
        standing.metric,
        "95% interval",
        *standing.rates,
        "note",
    ]
    return pd.DataFrame(rows, columns=names)
