"""The tables that every study gets: its published figures beside ours, and its methods beside the controls."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from cervibench.evaluate.metrics import Estimate
from cervibench.evaluate.scoring import Scorer
from cervibench.loading import load
from cervibench.specs import Call
from cervibench.studies.results import Finding, StudyResults, estimates

STAND_IN = "stand-in data"
RATES = ("accuracy", "balanced_accuracy", "sensitivity", "specificity")


def write_study(study: StudyResults[Any], outputs: Call, published: pd.DataFrame, own_data: bool) -> pd.DataFrame:
    """Fill the study's page, and return its rows of reproduction.csv."""
    findings = load(outputs.name)(study)
    own_items, study.page.items = study.page.items, []

    rows = _beside_published(published, findings, own_data)
    hidden = ["study", "table", "headline"] + ([] if own_data else ["verdict"])
    for table, frame in rows.groupby("table", sort=False):
        caption = f"The paper's {table.replace('Text', 'text')}, beside ours. The interval is that of leak_free."
        study.page.table(re.sub(r"\W", "_", table.lower()), frame.drop(columns=hidden), caption)

    _beside_controls(study, "controls", study.scorer)
    if study.mask_scorer:
        _beside_controls(study, "segmentation", study.mask_scorer)
    study.page.items += own_items

    notes = ["; ".join(filter(None, [*study.data.summary.marks, note])) for note in rows["note"]]
    return rows.assign(dataset=study.data.name, note=notes)


def _beside_published(published: pd.DataFrame, findings: Mapping[str, Finding], own_data: bool) -> pd.DataFrame:
    rows = []
    for figure in published.itertuples():
        finding = findings.get(figure.item, Finding())
        ours = finding.as_published.get(figure.metric, Estimate())
        leak_free = finding.leak_free.get(figure.metric, Estimate())
        verdict = _verdict(figure.published, ours) if own_data else STAND_IN
        rows.append((ours.value, *leak_free, verdict, finding.note))
    columns = ["as_published", "leak_free", "ci_low", "ci_high", "verdict", "note"]
    return published.join(pd.DataFrame(rows, published.index, columns))


def _verdict(published: float, ours: Estimate) -> str:
    if np.isnan(ours.value):
        return "not measured"
    low, high = (ours.value, ours.value) if np.isnan(ours.low) else (ours.low, ours.high)
    if low - 0.005 <= published <= high + 0.005:  # the papers round to two decimals at worst
        return "reproduced"
    return f"not reproduced: ours is {'lower' if published > high else 'higher'}"


def _beside_controls(study: StudyResults[Any], name: str, scorer: Scorer) -> None:
    task = scorer.task
    methods = [method for method in study.methods.values() if method.protocols(task.name)]
    if all(method.role == "control" for method in methods):
        return

    rows = []
    for method in methods:
        found = estimates(scorer.per_image(study.leak_free(method.name, task).repeated_scores))
        rates = [found[rate].value for rate in RATES]
        rows.append((method.label, method.role, *found[scorer.primary], *rates, method.note))
    columns = ["method", "kind", scorer.primary, "ci_low", "ci_high", *RATES, "note"]
    caption = f"The task {task.name} under leak_free, beside the controls. † needs an expert's annotation at test time."
    study.page.table(name, pd.DataFrame(rows, columns=columns), caption)
