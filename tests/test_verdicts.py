"""Each sentence's verdict follows from the predictions, on made-up cohorts."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cervibench.datasets.description import Description
from cervibench.evaluate.boards import Board
from cervibench.evaluate.estimates import Estimate
from cervibench.evaluate.predictions import Predictions, worst
from cervibench.evaluate.scoring import score_dataset
from cervibench.evaluate.statistics import Friedman
from cervibench.figures.page import Page, PageWriter
from cervibench.report import verdicts
from cervibench.report.contents import DatasetPage
from cervibench.report.leaderboard import method_table
from cervibench.report.names import Names
from cervibench.report.rank_tests import agreement
from cervibench.report.standing import Standing
from cervibench.report.summary import Summary
from cervibench.specs import HAS_PATIENT_ID, Method, Task
from cervibench.wording import Term
from documents import COMPARISON, number

TASK = Task(name="binary", classes=("low", "high"), protocols=(), segments=False, screening=True, boxed=False)


def standing_of(signals, patients=80, seed=0, same=()):
    """Each method's score is noise plus so much of the truth. Its name gives its role; `same` copy the first."""
    rng, patient = np.random.default_rng(seed), np.repeat(np.arange(patients), 2)
    truth = patient % 2
    samples = pd.DataFrame({"patient": patient, "group": patient, "truth": truth, HAS_PATIENT_ID: True})
    samples["label"] = samples["task_binary"] = np.array(TASK.classes)[truth]

    def run(signal):
        score = 1 / (1 + np.exp(-signal * truth - rng.normal(size=patients)[patient]))
        where = {"rows": samples.index.to_numpy(), "repeat": 0 * patient, "fold": patient // 2 % 2}
        return Predictions(
            classes=np.array(TASK.classes), truth=truth, scores=np.column_stack([1 - score, score]), **where
        )

    runs = {name: run(signal) for name, signal in signals.items()}
    runs |= dict.fromkeys(same, next(iter(runs.values())))
    methods = [
        Method(
            name=name,
            family="",
            role=name.split("_")[0],
            needs_annotation="aided" in name,
            note="short" * ("short" in name),
        )
        for name in runs
    ]
    board = Board(task=TASK, protocol="leak_free", methods=tuple(methods), runs=tuple(runs.values()), samples=samples)
    data = SimpleNamespace(name="mine", samples=samples, summary=SimpleNamespace(marks=()))
    scores = score_dataset(data, [board], resamples=200, seed=0)
    return Standing(data, board, scores, Names({"mine": Description(title="Mine", about="")}), resamples=200, seed=0)


def verbs(standing):
    return [verb for verb, *_ in COMPARISON.findall(verdicts.verdict(standing.result()))]


@pytest.mark.parametrize(
    ("signals", "expected"),
    [
        ({"paper_a": 4, "paper_b": 0, "control_c": 0}, ["clearly beats", "clearly beats"]),
        ({"paper_a": 3, "paper_b": 3, "control_c": 0}, ["has no clear lead over", "clearly beats"]),
        ({"paper_a": 4, "paper_b": 0, "control_c": 4}, ["clearly beats", "has no clear lead over"]),
        ({"paper_a": 0, "control_c": 4}, ["clearly falls behind"]),
        ({"control_a": 1, "control_c": 4}, []),
    ],
)
def test_the_verdict_follows_from_the_predictions(signals, expected):
    assert verbs(standing_of(signals)) == expected


def test_in_a_null_cohort_the_best_of_many_has_no_clear_lead():
    """The best of twelve is well above chance, and a plain interval would often call that a lead."""
    signals = {f"paper_{number}": 0 for number in range(12)} | {"control_a": 0}
    standings = [standing_of(signals, seed=seed) for seed in range(20)]
    assert np.mean([each.result().best.score.value for each in standings]) > 0.58
    assert sum(verbs(each) != ["has no clear lead over"] * 2 for each in standings) <= 1


def test_too_few_patients_give_no_clear_lead():
    sentence = verdicts.verdict(standing_of({"paper_a": 9, "control_c": -9}, patients=4).result())
    assert "has no clear lead over the best control, “control_c” (too few patients" in sentence


@given(st.floats(-1, 1), st.floats(0, 0.5), st.sampled_from([1, 1e-3, 1e-6]))
def test_the_printed_interval_shows_the_verdict(lead, margin, scale):
    found = Estimate(*(scale * np.array([lead, lead - margin, lead + margin])))
    verb, *_, low, high = COMPARISON.match(verdicts.against("the second, “b”", found)).groups()
    assert (verb == "clearly beats", verb == "clearly falls behind") == (number(low) > 0, number(high) < 0)


def test_ablations_and_annotation_do_not_contend_and_twins_count_once():
    signals = {"paper_a": 2, "ablation_b": 5, "paper_aided": 5, "paper_d": 1, "control_aided": 5, "control_f": 0}
    standing = standing_of(signals, same=["own_twin", "general_twin"])
    result = standing.result()
    assert [each.method.code for each in (result.best, result.second, result.control)] == [
        "own_twin",
        "paper_d",
        "control_f",
    ]
    assert "“control_aided” (−0." in verdicts.aided_control_sentence(result)
    assert "does not compete, but scores" in verdicts.passed_over_sentence(result)
    assert result.contenders == 2 and len(standing.distinct) == 6
    assert "“paper_a” and “general_twin”, counted once" in " ".join(method_table(standing, {}).legend)


def test_a_tie_is_not_called_a_win():
    assert "shares the highest score of 2" in verdicts.best_sentence(
        standing_of({"paper_a": 9, "paper_b": 9, "control_c": 0}).result()
    )


def test_a_leaderboard_opens_on_few_rows_and_a_note_stands_on_its_method():
    signals = {f"paper_{number}": 3 for number in range(9)} | {"paper_short": 0, "own_a": 0, "control_a": 0}
    table = method_table(standing_of(signals), {})
    opened = [row.cells[0].text for row in table.rows if not row.folded]
    assert len(opened) == 7 and set(opened[5:]) == {"own_a", "control_a"}
    assert {row.cells[0].text: row.cells[0].signs for row in table.rows if row.cells[0].signs} == {"paper_short": "a"}
    assert table.legend == ("[a] short",)


@pytest.mark.parametrize(
    ("ranks", "low", "comment"),
    [
        ([1, 2], 0.1, "it agrees"),
        ([1.4, 1.6], -0.1, "it agrees"),
        ([1, 2], -0.1, "The diagram parts"),
        ([1.4, 1.6], 0.1, "The diagram joins"),
        ([2, 1], 0.1, "opposite orders"),
    ],
)
def test_the_diagram_says_where_it_disagrees(ranks, low, comment):
    result = standing_of({"paper_a": 1, "control_b": 0}).result()
    result = replace(result, control=replace(result.control, behind=Estimate(0.2, low, 0.4 - low)))
    assert comment in agreement(result, ["paper_a", "control_b"], Friedman(np.array(ranks), 9, 0, 0, 0, 0, 0.5))


@pytest.mark.parametrize(("away", "answer"), [(6, "Yes."), (0, "Not clearly."), (-6, "No.")])
def test_a_further_test_does_not_pick_its_own_winner(away, answer):
    home = standing_of({"paper_a": 3, "paper_b": 0, "control_c": 0}).result()
    further = standing_of({"paper_a": away, "paper_b": 9, "control_c": 0}).result()
    further = replace(further, protocol=Term("fixed test set", code="holdout"))
    about = {"dataset": "mine", "description": Description(title="Mine", about="", own=True), "page": Page((), ())}
    counts = {"images": 160, "patients": 80, "unit": "patient", "classes": {"low": 80, "high": 80}, "digest": ""}
    page = PageWriter(None, None, (), anonymous=False)
    page.figure = lambda *arguments: None
    items = (
        Summary(
            page, [DatasetPage(**about, **counts, results=(home, further))], studies=[], headlines=[], audit_findings={}
        )
        .write()
        .items
    )
    at = [item.name for item in items].index("further")
    assert items[at + 1].lead == answer and items[at + 2].text.startswith("“paper_a” has AUC")


def test_the_worst_cases_show_a_patient_once():
    assert worst(np.array([0.3, 0.1, 0.2, 0.4, 0.0]), np.array(list("abbca"))).tolist() == [4, 1, 3]
