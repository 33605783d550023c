"""The paragraphs of a results section, with the figures of the tables."""

from collections.abc import Iterator, Mapping, Sequence

from cervibench.evaluate.scoring import OVER_CLINICAL, OVER_CONTROL
from cervibench.figures.columns import metric_term
from cervibench.report import held_up, verdicts
from cervibench.report.evidence import Evidence
from cervibench.report.manuscript.choice import Shown
from cervibench.report.manuscript.tables import Captioned
from cervibench.wording import joined_notes, quoted


def result_paragraphs(tables: Sequence[Captioned]) -> Iterator[str]:
    for number, table in enumerate(tables, 1):
        if table.shown and table.topic != "subgroups":
            further = [at for at, other in enumerate(tables, 1) if other.shown is table.shown and at != number]
            yield verdicts.sentences(
                f"Table {number} has the results for {table.shown.standing.place} ({table.shown.size}).",
                *_findings(table.shown),
                *(f"Table {at} has the subgroups." for at in further),
            )
    if not any(table.shown and table.shown.standing.board.train for table in tables):
        yield "These methods were not tested on an external data set."


def paper_paragraphs(headlines: Sequence[held_up.Headline], datasets: Mapping[str, Evidence]) -> Iterator[str]:
    if headlines:
        yield held_up.overall(headlines)
    for each in headlines:
        evidence = datasets[each.dataset]
        note = f"Limits: {each.note}." if each.note else ""
        yield verdicts.sentences(each.paper.title, each.sentences(evidence.title, evidence.unit), note)


def _findings(shown: Shown) -> Iterator[str]:
    standing, result = shown.standing, shown.standing.result()
    if not verdicts.can_be_ranked(result):
        yield verdicts.best_sentence(result)
        return

    control = standing.ranking.control
    for name in [name for name in shown.methods if name != control]:
        method = standing.methods[name]
        score = f"{metric_term(standing.metric).title} {verdicts.with_interval(standing.estimate(name))}"
        lead = verdicts.against("the best control", standing.difference(name, OVER_CONTROL))
        yield f"{quoted(standing.term(name))} has {score}" + ("." if method.role == "control" else f" and {lead}.")
        if method.clinical and method.stages:
            gain = verdicts.with_interval(standing.difference(name, OVER_CLINICAL))
            yield f"In the planned comparison with the clinical data alone, which is not adjusted, its gain is {gain}."
    score = verdicts.with_interval(standing.estimate(control))
    yield f"The best control, {quoted(standing.term(control))}, has {score}."
    if result.second:
        highest = f"{quoted(result.best.method)} {verdicts.top_place(result)}"
        yield f"Of {result.contenders} competing methods, {highest}, and {verdicts.against_second(result.second)}."
    yield verdicts.aided_control_sentence(result)
    yield verdicts.passed_over_sentence(result)
    if marks := joined_notes(*standing.data.summary.marks, *standing.board.marks):
        yield f"Limits: {marks}."
