"""The manuscript's tables, whatever the format."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from cervibench.evaluate.scoring import OVER_CONTROL
from cervibench.evaluate.subgroups import columns_of
from cervibench.figures.numbers import rounded
from cervibench.figures.table import Table, estimate_cell, table_of
from cervibench.report.breakdowns import TOO_FEW, subgroup_results, subgroup_table
from cervibench.report.characteristics import characteristics, for_readers
from cervibench.report.evidence import Evidence
from cervibench.report.leaderboard import estimates
from cervibench.report.manuscript.choice import Shown
from cervibench.report.standing import Standing
from cervibench.wording import plural, quoted

Topic = Literal["patients", "results", "validation", "subgroups"]


class Captioned(NamedTuple):
    topic: Topic
    table: Table
    caption: str
    marks: tuple[str, ...]
    shown: Shown | None = None


def all_tables(datasets: Sequence[Evidence], shown: Sequence[Shown], anonymous: bool) -> list[Captioned]:
    """In the order of their numbers."""
    return [
        *(_patients(evidence, anonymous) for evidence in datasets),
        *(_results(each) for each in shown if each.at_home),
        *(_results(each) for each in shown if not each.at_home),
        *(table for each in shown for table in _subgroups(each, anonymous)),
    ]


def _patients(evidence: Evidence, anonymous: bool) -> Captioned:
    table, how = for_readers(characteristics(evidence.data, anonymous), evidence.unit)
    return Captioned(
        "patients", table, f"The {plural(evidence.unit)} of {evidence.title}. {how}", evidence.data.summary.marks
    )


def _results(shown: Shown) -> Captioned:
    standing, methods, control = shown.standing, shown.methods, shown.standing.ranking.control
    columns: dict[Any, Any] = {"method": map(standing.term, methods)}
    columns |= estimates(standing, methods, _metrics(standing, with_accuracy=True))
    columns["lead over the best control"] = [
        None if method == control else estimate_cell(standing.difference(method, OVER_CONTROL), signed=True)
        for method in methods
    ]
    control_score = rounded(standing.estimate(control).value)
    caption = (
        f"{'Results' if shown.at_home else _kind_of_test(standing)} on {standing.place}; {shown.size}. In brackets are "
        f"95% intervals; those of the lead over {quoted(standing.term(control))} ({control_score}) allow for all "
        f"{len(standing.distinct)} methods and controls that were run."
    )
    caption += " Sensitivity and specificity count pixels." * standing.task.segments
    table = table_of(columns, map(standing.caveats, methods))
    return Captioned("results" if shown.at_home else "validation", table, caption, standing.data.summary.marks, shown)


def _subgroups(shown: Shown, anonymous: bool) -> Iterator[Captioned]:
    standing, scores = shown.standing, shown.evidence.subgroups
    if scores is not None and (columns := columns_of(standing.data, standing.board.protocol)):
        results = list(subgroup_results(standing, scores, columns, shown.methods, anonymous))
        caption = f"Subgroups of {standing.place}. In brackets are 95% intervals. {TOO_FEW}"
        table = subgroup_table(standing, results, _metrics(standing, with_accuracy=False))
        yield Captioned("subgroups", table, caption, standing.data.summary.marks, shown)


def _kind_of_test(standing: Standing) -> str:
    """Only another data set is external."""
    return "External validation" if standing.board.train else "Further validation"


def _metrics(standing: Standing, with_accuracy: bool) -> list[str]:
    if standing.task.segments:
        return [standing.metric, "sensitivity", "specificity"]
    if standing.task.screening:
        return [
            standing.metric,
            *(["accuracy"] if with_accuracy else []),
            "sensitivity_at_balance",
            "specificity_at_balance",
        ]
    return [standing.metric, "accuracy", "balanced_accuracy"]
