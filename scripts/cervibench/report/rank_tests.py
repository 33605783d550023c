"""A task's Friedman–Nemenyi test, and whether it agrees with the paired intervals."""

from dataclasses import replace

import numpy as np

from cervibench.evaluate.statistics import Friedman, friedman
from cervibench.figures.page import PageWriter
from cervibench.figures.ranks import rank_test
from cervibench.models.splits import group_folds
from cervibench.report.contents import TaskResult
from cervibench.report.leaderboard import which_methods
from cervibench.report.standing import Standing
from cervibench.report.verdicts import side
from cervibench.wording import quoted

BLOCKS = 5


def write_rank_test(standing: Standing, page: PageWriter) -> None:
    methods, scorer = standing.compared, standing.scorer
    runs = [standing.runs[method] for method in methods]
    if one_test_set := not runs[0].fold.any():
        parts = group_folds(scorer.truth, standing.board.samples["group"].to_numpy(), BLOCKS, seed=0)
        runs = [replace(run, fold=parts) for run in runs]
    blocks = np.column_stack(list(map(scorer.per_fold, runs)))
    blocks = blocks[np.isfinite(blocks).all(axis=1)]
    if min(blocks.shape) < 2:
        return

    test = friedman(blocks)
    within = f"{len(blocks)} test folds, which share training images, so its p values are too small"
    if one_test_set:
        within = f"{len(blocks)} parts of the tested patients"
    comment = agreement(standing.result(), methods, test)
    about = f"It shows {which_methods(standing)}. It ranks them within {within}. {comment}"
    rank_test(page, standing.name, list(map(standing.term, methods)), test, about, list(map(standing.caveats, methods)))


def agreement(result: TaskResult, methods: list[str], test: Friedman) -> str:
    """On the comparisons of the task's verdict. `methods` are those of the test."""
    ranks, best = dict(zip(methods, test.ranks)), result.best.method
    rivals = [rival for rival in (result.second, result.control) if rival]
    remarks = []
    for rival in rivals:
        gap = ranks[rival.method.code] - ranks[best.code]
        by_ranks = int(np.sign(gap)) if abs(gap) > test.critical_difference else 0
        if by_ranks != side(rival.behind):
            pair = f"{quoted(best)} and {quoted(rival.method)}"
            if not by_ranks:
                remarks.append(f"The diagram joins {pair}, which the paired bootstrap tells apart.")
            elif side(rival.behind):
                remarks.append(f"The diagram and the paired bootstrap put {pair} in opposite orders.")
            else:
                remarks.append(f"The diagram parts {pair}, which the paired bootstrap does not tell apart.")
    if remarks:
        return " ".join(
            [*remarks, "The paired bootstrap decides: ranks ignore the size of a lead and the number of patients."]
        )
    return "On the best method's rivals it agrees with the paired bootstrap." if rivals else ""
