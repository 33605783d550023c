"""A data set's page: each task under each protocol, then its patients and checks."""

from cervibench.evaluate.occlusion import HeatMaps
from cervibench.figures.page import PageWriter
from cervibench.report import breakdowns, closer_look, leaderboard, verdicts
from cervibench.report.checks import data_checks
from cervibench.report.contents import DatasetPage, TaskResult
from cervibench.report.evidence import Evidence
from cervibench.report.rank_tests import write_rank_test
from cervibench.report.standing import Standing
from cervibench.wording import capital


def write_comparison(evidence: Evidence, page: PageWriter, heat_maps: HeatMaps) -> DatasetPage:
    results = []
    for task in evidence.tasks:
        for standing in task:
            results.append(standing.result())
            _in_sentences(results[-1], page)
            _in_detail(standing, standing is task.home, page)
            closer_look.write_heat_maps(standing, heat_maps, page)
            if standing is task.home:
                breakdowns.across_protocols(standing, task, page)
            if evidence.subgroups is not None:
                breakdowns.by_subgroup(standing, evidence.subgroups, page)

    page.heading("data-checks", "The data and its checks")
    data_checks(evidence, page)
    data, first = evidence.data, evidence.data.summary.all_tasks[0]
    return DatasetPage(
        dataset=data.name,
        description=evidence.description,
        images=len(data.samples),
        patients=data.samples["patient"].nunique(),
        unit=evidence.unit,
        classes={name: int((data.samples[first.column] == name).sum()) for name in first.classes},
        digest=data.summary.digest,
        results=tuple(results),
        page=page.page(),
    )


def _in_sentences(result: TaskResult, page: PageWriter) -> None:
    entries = (result.best, result.second, result.control, result.aided_control, result.passed_over)
    page.heading(result.anchor, f"{capital(result.task.title)}: {result.protocol.title}")
    text = verdicts.sentences(
        verdicts.best_sentence(result),
        verdicts.verdict(result),
        verdicts.aided_control_sentence(result),
        verdicts.passed_over_sentence(result),
    )
    terms = [result.task, result.protocol, *verdicts.terms_of(*entries), result.metric, verdicts.INTERVAL]
    terms += [verdicts.PAIRED_BOOTSTRAP, verdicts.JOINT_INTERVAL, verdicts.CONTROL]
    page.paragraph(text, terms, note=verdicts.notes_on(*entries))


def _in_detail(standing: Standing, at_home: bool, page: PageWriter) -> None:
    leaderboard.leaderboard(standing, page)
    leaderboard.every_metric(standing, page)
    leaderboard.over_clinical(standing, page)
    if at_home:
        leaderboard.chart(standing, page)
    write_rank_test(standing, page)
    if not standing.task.segments:
        closer_look.write_curves(standing, page)
    if not page.anonymous:
        closer_look.write_worst_cases(standing, page)
