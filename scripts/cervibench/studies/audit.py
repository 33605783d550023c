"""Arithmetic checks of the published figures. They say what the numbers imply and nothing more."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cervibench.loading import load
from cervibench.specs import Call
from cervibench.studies.published import published_figures


@dataclass(frozen=True)
class Check:
    claim: str
    published: float
    recomputed: float
    tolerance: float = 1e-4  # for the paper's rounding
    should_agree: bool = True

    @property
    def holds(self) -> bool:
        return bool(abs(self.published - self.recomputed) <= self.tolerance) == self.should_agree


def audit(published: str, auditors: Mapping[str, Call]) -> pd.DataFrame:
    """Each study's auditor is given its published figures by table, item and metric."""
    rows = []
    for study, figures in published_figures(published).groupby("study", sort=False):
        indexed = figures.set_index(["table", "item", "metric"]).sort_index()["published"]
        for check in load(auditors[study].name)(indexed):
            rows.append((study, check.claim, float(check.published), float(check.recomputed), check.holds))
    return pd.DataFrame(rows, columns=["study", "claim", "published", "recomputed", "holds"])


def accuracy_is_between(where: str, row: pd.Series, tolerance: float = 1e-4) -> Check:
    """Accuracy is a weighted mean of sensitivity and specificity, whatever the prevalence."""
    low, high = sorted(row[["sensitivity", "specificity"]])
    claim = f"{where}: accuracy lies between sensitivity and specificity (recomputed: the nearest value that does)"
    return Check(claim, row["accuracy"], np.clip(row["accuracy"], low, high), tolerance)
