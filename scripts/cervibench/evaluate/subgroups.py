"""Every metric within each subgroup, and at each site."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.boards import Board
from cervibench.evaluate.estimates import Estimate, estimate
from cervibench.evaluate.scorer import Scorer
from cervibench.evaluate.scoring import COLUMNS, Score, as_rows
from cervibench.specs import BY_SITE, RANDOM_SPLIT, Column

FEWEST = 5  # groups of each class that a subgroup's metric rests on
MOST_VALUES, BANDS = 6, 3  # numbers with more different values are cut into bands
MISSING = "missing"


def subgroup_of(samples: pd.DataFrame, column: Column) -> pd.Series:
    """Each sample's, as ordered categories. Bands hold about equally many patients."""
    values = samples[column.stored]
    if column.levels:
        named = pd.Categorical(values, column.levels)
    elif values.nunique() <= MOST_VALUES:
        named = pd.Categorical(values).rename_categories(lambda value: f"{value:.10g}")
    else:
        of_patients = values.groupby(samples["patient"]).first()
        cuts = np.unique(of_patients.quantile(np.arange(1, BANDS) / BANDS, interpolation="lower"))
        between = [f"over {low:.10g} to {high:.10g}" for low, high in pairwise(cuts)]
        names = [f"up to {cuts[0]:.10g}", *between, f"over {cuts[-1]:.10g}"]
        named = pd.Categorical(pd.cut(values, [-np.inf, *cuts, np.inf], labels=names))
    return pd.Series(named.add_categories(MISSING).fillna(MISSING), samples.index)


def columns_of(data: Dataset, protocol: str) -> list[Column]:
    """Those by which a protocol's figures are broken down."""
    site = [data.summary.site] if protocol == BY_SITE and data.summary.site else []
    return [] if protocol == RANDOM_SPLIT else list(dict.fromkeys([*site, *data.summary.subgroups]))


def score_subgroups(data: Dataset, boards: Iterable[Board], *, resamples: int, seed: int) -> pd.DataFrame:
    rows = []
    for board in boards:
        for column in columns_of(data, board.protocol):
            fewest = 1 if board.protocol == BY_SITE and column == data.summary.site else FEWEST
            for name, samples in board.samples.groupby(subgroup_of(data.samples, column), observed=True):
                scorer = Scorer(samples, board.task, resamples, seed)
                rows += [(*row, column.name, name) for row in as_rows(data, board, _scores(board, scorer, fewest))]
    return pd.DataFrame(rows, columns=[*COLUMNS, "column", "subgroup"])


def _scores(board: Board, scorer: Scorer, fewest: int) -> Iterator[Score]:
    groups = scorer.samples.groupby("truth")["group"].nunique().reindex(range(len(board.task.classes)), fill_value=0)
    everyone = scorer.samples["group"].nunique()
    for method, run in zip(board.methods, board.runs):
        for metric, vector in scorer.all_metrics(run.where(np.isin(run.rows, scorer.samples.index))).items():
            behind = _groups_behind(metric.removeprefix("patient_"), groups.tolist(), everyone, board.task.screening)
            yield Score(method.name, board.protocol, metric, estimate(vector) if behind >= fewest else Estimate())


def _groups_behind(metric: str, of_classes: list[int], everyone: int, screening: bool) -> int:
    """The smallest number of groups that a metric rests on."""
    if metric in ("accuracy", "brier"):
        return everyone
    if screening and metric.startswith(("sensitivity", "specificity")):
        return of_classes[metric.startswith("sensitivity")]
    present = [count for count in of_classes if count]
    return min(present) if len(present) > 1 or len(of_classes) == 1 else 0
