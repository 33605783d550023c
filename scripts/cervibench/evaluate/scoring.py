"""A data set's rows of the benchmark: every metric, and the paired differences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.boards import Board
from cervibench.evaluate.estimates import Estimate, estimate
from cervibench.evaluate.metrics import Metrics
from cervibench.evaluate.ranking import rank
from cervibench.evaluate.statistics import joint_margins
from cervibench.specs import CLINICAL_CONTROL, LEAK_FREE, RANDOM_SPLIT
from cervibench.wording import joined_notes

# Comparisons that stand in the benchmark's column `protocol`.
LEAKAGE_GAP, FROM_BEST, OVER_CLINICAL = "leakage_gap", "from_best", "over_clinical"
FROM_LEADER, OVER_CONTROL = "from_leader", "over_control"
COLUMNS = ["dataset", "task", "method", "protocol", "metric", "value", "ci_low", "ci_high", "needs_annotation", "note"]
ByMethod = Mapping[str, Metrics]


class Score(NamedTuple):
    method: str
    protocol: str
    metric: str
    estimate: Estimate


def as_rows(data: Dataset, board: Board, scores: Iterable[Score]) -> Iterator[tuple[object, ...]]:
    """In the order of `COLUMNS`."""
    methods = {method.name: method for method in board.methods}
    for name, protocol, metric, found in scores:
        note = joined_notes(*data.summary.marks, board.note(methods[name]))
        yield (data.name, board.task.name, name, protocol, metric, *found, methods[name].needs_annotation, note)


def comparison_name(comparison: str, protocol: str) -> str:
    return comparison if protocol == LEAK_FREE else f"{comparison}_{protocol}"


def score_dataset(data: Dataset, boards: Iterable[Board], *, resamples: int, seed: int) -> pd.DataFrame:
    rows: list[tuple[object, ...]] = []
    leak_free: ByMethod = {}
    for board in boards:
        scorer = board.scorer(resamples, seed)
        found = {method.name: scorer.all_metrics(run) for method, run in zip(board.methods, board.runs)}
        if board.protocol == LEAK_FREE:
            leak_free = found

        scores = list(_estimates(found, board.protocol))
        compared = ("dice",) if board.task.segments else ("accuracy", "balanced_accuracy", "auc")
        if board.protocol == RANDOM_SPLIT:
            both = [method for method in found if method in leak_free]
            gaps = {method: _difference(found[method], leak_free[method], compared) for method in both}
            scores += _estimates(gaps, LEAKAGE_GAP)
        else:
            scores += _leads(board, found, scorer.primary)
            scores += _estimates(_over_clinical(board, found, compared), comparison_name(OVER_CLINICAL, board.protocol))
        rows += as_rows(data, board, scores)
    return pd.DataFrame(rows, columns=COLUMNS)


def _estimates(found: ByMethod, protocol: str) -> Iterator[Score]:
    for method, metrics in found.items():
        yield from (Score(method, protocol, metric, estimate(vector)) for metric, vector in metrics.items())


def _difference(one: Metrics, other: Metrics, names: Iterable[str]) -> Metrics:
    return {name: one[name] - other[name] for name in names}


def _leads(board: Board, found: ByMethod, metric: str) -> Iterator[Score]:
    """Each method less the top row, the best contender and the best control."""
    names = list(found)
    vectors = np.stack([metrics[metric] for metrics in found.values()])
    values, margins = vectors[:, 0], joint_margins(vectors)
    ranking = rank(board, dict(zip(names, values)))
    rivals = {FROM_BEST: ranking.order[0], FROM_LEADER: ranking.best, OVER_CONTROL: ranking.control}
    for comparison, rival in rivals.items():
        protocol, at = comparison_name(comparison, board.protocol), names.index(rival)
        for method, gap, margin in zip(names, values - values[at], margins[at]):
            yield Score(method, protocol, metric, Estimate(gap, gap - margin, gap + margin))


def _over_clinical(board: Board, found: ByMethod, compared: Sequence[str]) -> ByMethod:
    """What the image adds: each method that sees both, less the control that sees the clinical columns alone."""
    both = [method.name for method in board.methods if method.clinical and method.stages]
    return {name: _difference(found[name], found[CLINICAL_CONTROL], compared) for name in both}
