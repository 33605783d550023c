"""What every study's page gets: its readings, its figures beside ours, and its methods beside the controls."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cervibench.evaluate.metrics import Estimate
from cervibench.evaluate.scorer import Scorer
from cervibench.figures.readings import readings_chart
from cervibench.loading import load
from cervibench.specs import Call
from cervibench.studies import readings
from cervibench.studies.declaration import CLOSEST, KeyFigure
from cervibench.studies.measures import MAJORITY
from cervibench.studies.published_run import MEASURED_COLUMNS
from cervibench.studies.readings import ROUNDING, UNSEEN
from cervibench.studies.results import Finding, StudyResults, estimates, in_words

STAND_IN, ON_TRAINING = "stand-in data", "scored on its training images"
RATES = ("accuracy", "balanced_accuracy", "sensitivity", "specificity")


@dataclass(frozen=True)
class Written:
    figures: pd.DataFrame  # the study's rows of reproduction.csv
    readings: pd.DataFrame  # and of readings.csv
    verdict: str


def write_study(
    study: StudyResults[Any],
    outputs: Call,
    *,
    titles: Mapping[str, str],
    key_figures: Sequence[KeyFigure],
    own_data: bool,
) -> Written:
    """`titles` says in words what each reading is."""
    findings = load(outputs.name)(study)
    own_items, study.page.items = study.page.items, []

    measured = {**study.measured, UNSEEN: _as_reading(findings, key_figures)}
    table = readings.beside_published(measured, study.published, key_figures)
    table["note"] = [_joined(row.note, ON_TRAINING if row.on_training_images else "") for row in table.itertuples()]
    headline = readings.headline(table, key_figures)
    verdict = readings.verdict(readings.rows_of(table, headline), own_data)
    for figure in key_figures:
        rows = readings.rows_of(table[table["reaches"].notna()], figure)
        if figure != headline and len(rows):
            study.remarks.append(
                f"The figure for “{figure.item}, {_name(figure.metric)}” is {readings.verdict(rows, own_data)}."
            )
    _show_readings(study, table, {**titles, UNSEEN: "for comparison: unseen patients"}, key_figures)

    figures = _beside_published(study, findings, own_data)
    figures["headline"] = figures.index == readings.rows_of(figures, headline).index[-1]
    figures.loc[figures["headline"], "verdict"] = verdict
    _show_figures(study, figures, own_data)

    _beside_controls(study, "controls", study.scorer)
    if study.mask_scorer:
        _beside_controls(study, "segmentation", study.mask_scorer)
    study.page.items += own_items

    where = {"study": figures["study"].iloc[0], "dataset": study.data.name}
    figures = figures.assign(**where, note=[_joined(*study.data.summary.marks, note) for note in figures["note"]])
    table = table.assign(**where, note=[_joined(*study.page.marks, note) for note in table["note"]])
    return Written(figures, table[[*readings.COLUMNS, "note"]], verdict)


def _as_reading(findings: Mapping[str, Finding], key_figures: Sequence[KeyFigure]) -> pd.DataFrame:
    rows = []
    for item in dict.fromkeys(figure.item for figure in key_figures):
        finding = findings.get(item, Finding())
        for metric, found in finding.leak_free.items():
            if metric == MAJORITY or (item, metric) in key_figures:
                rows.append((item, metric, *found, 0, False, finding.note))
    return pd.DataFrame(rows, columns=MEASURED_COLUMNS)


def _show_readings(
    study: StudyResults[Any], table: pd.DataFrame, titles: Mapping[str, str], key_figures: Sequence[KeyFigure]
) -> None:
    table = table.assign(title=table["reading"].map(titles), emphasis=table["reading"] == CLOSEST)
    table["apart"] = table["reading"] == UNSEEN
    panels = {f"{figure.item}\n{_name(figure.metric)}": readings.rows_of(table, figure) for figure in key_figures}
    panels = {title: rows for title, rows in panels.items() if len(rows)}
    shown = pd.concat(panels.values())

    caption = (
        "Each reading of the paper's text: its mean over the draws, and the middle 95% of them. The first is the "
        "closest to the text. The last row is our own protocol, with its 95% interval."
    )
    notes = [note for notes in shown["note"] for note in notes.split("; ") if note != ON_TRAINING]
    study.page.figure("readings", readings_chart(panels), caption, notes)

    columns = ["reading", "title", "item", "metric", "value", "low", "high", "draws", "chance", "published", "reaches"]
    shown = shown.astype({"reaches": object, "draws": object})[[*columns, "note"]].rename(columns={"title": "is"})
    shown["reaches"] = [None if pd.isna(reaches) else reaches for reaches in shown["reaches"]]
    shown["draws"] = [draws or None for draws in shown["draws"]]
    study.page.table("readings_table", shown, "The chart's figures; readings.csv has every item.", folded=True)


def _beside_published(study: StudyResults[Any], findings: Mapping[str, Finding], own_data: bool) -> pd.DataFrame:
    notes = dict(zip(study.measured[CLOSEST]["item"], study.measured[CLOSEST]["note"]))
    closest = {item: study.closest(item) for item in notes}
    rows = []
    for figure in study.published.itertuples():
        finding, measured = findings.get(figure.item, Finding()), closest.get(figure.item, {})
        ours = measured.get(figure.metric, Estimate())
        majority = measured.get(MAJORITY, Estimate()).value if figure.metric == "accuracy" else np.nan
        verdict = _verdict(figure.published, ours, majority) if own_data else STAND_IN
        note = _joined(notes.get(figure.item, ""), finding.note)
        rows.append((ours.value, *finding.leak_free.get(figure.metric, Estimate()), verdict, note))
    columns = ["as_published", "leak_free", "ci_low", "ci_high", "verdict", "note"]
    return study.published.join(pd.DataFrame(rows, study.published.index, columns))


def _verdict(published: float, ours: Estimate, majority: float) -> str:
    if np.isnan(ours.value):
        return "not measured"
    if not ours.low - ROUNDING <= published <= ours.high + ROUNDING:
        return f"not reproduced: ours is {'lower' if published > ours.high else 'higher'}"
    return "reproduced, but no higher than the majority rate" if published <= majority + ROUNDING else "reproduced"


def _show_figures(study: StudyResults[Any], figures: pd.DataFrame, own_data: bool) -> None:
    hidden = ["study", "table", "headline"] + ([] if own_data else ["verdict"])
    for table, frame in figures.groupby("table", sort=False):
        caption = (
            f"The paper's {table.replace('Text', 'text')}, beside ours. as_published is the mean over the draws of the "
            "reading closest to the text. The interval is that of leak_free."
        )
        study.page.table(re.sub(r"\W", "_", table.lower()), frame.drop(columns=hidden), caption)


def _beside_controls(study: StudyResults[Any], name: str, scorer: Scorer) -> None:
    task = scorer.task
    methods = [method for method in study.methods.values() if method.protocols(task.name)]
    if all(method.role == "control" for method in methods):
        return

    rows = []
    for method in methods:
        found = estimates(scorer.per_image(study.leak_free(method.name, task)))
        rates = [found[rate].value for rate in RATES]
        rows.append((method.label, method.role, *found[scorer.primary], *rates, method.note))
    columns = ["method", "kind", scorer.primary, "ci_low", "ci_high", *RATES, "note"]
    caption = f"The task {task.name} under leak_free, beside the controls. † needs an expert's annotation at test time."
    study.page.table(name, pd.DataFrame(rows, columns=columns), caption)


def _name(metric: str) -> str:
    return "Dice" if metric == "dice" else in_words(metric)


def _joined(*notes: str) -> str:
    return "; ".join(dict.fromkeys(filter(None, notes)))
