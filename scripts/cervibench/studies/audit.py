"""What the papers' own figures imply, one finding a row. Nothing here depends on our data or methods."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import nan

import pandas as pd

from cervibench.loading import load
from cervibench.specs import Call
from cervibench.studies.published import published_figures

COLUMNS = ["study", "claim", "published", "recomputed", "holds", "finding", "assumption"]


@dataclass(frozen=True, kw_only=True)
class Check:
    claim: str  # what a reader would take to be so
    holds: bool
    finding: str  # what the figures show, in plain words
    published: float = nan
    recomputed: float = nan
    assumption: str = ""  # ours, if the finding rests on one


def audit(published: str, auditors: Mapping[str, Call]) -> pd.DataFrame:
    """Each study's auditor is given its published figures by table, item and metric."""
    rows = []
    for study, figures in published_figures(published).groupby("study", sort=False):
        indexed = figures.set_index(["table", "item", "metric"]).sort_index()["published"]
        rows += [{"study": study, **vars(check)} for check in load(auditors[study].name)(indexed)]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"published": float, "recomputed": float, "holds": bool})


def agree(published: float, recomputed: float, rounding: float = 1e-4) -> bool:
    return bool(abs(published - recomputed) <= rounding)


def nearest_possible_accuracy(row: pd.Series) -> float:
    """Accuracy is a weighted mean of sensitivity and specificity, whatever the prevalence, and so lies between them."""
    return sorted(row[["sensitivity", "specificity", "accuracy"]])[1]
