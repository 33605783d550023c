"""What every study's page gets: its readings, its figures beside ours, and its methods beside the controls."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cervibench.evaluate.estimates import Estimate
from cervibench.evaluate.scorer import Scorer
from cervibench.figures.columns import metric_term
from cervibench.figures.footnotes import Footnotes
from cervibench.figures.readings import readings_chart
from cervibench.figures.table import from_frame, table_of
from cervibench.loading import load
from cervibench.specs import Call
from cervibench.studies import readings
from cervibench.studies.declaration import CLOSEST, KeyFigure, Origin
from cervibench.studies.measures import MAJORITY
from cervibench.studies.published_run import MEASURED_COLUMNS
from cervibench.studies.readings import ROUNDING, UNSEEN
from cervibench.studies.results import Finding, StudyResults, estimates
from cervibench.wording import joined_notes

ON_TRAINING = "scored on its training images"
OTHER_DATA = {"a stand-in": "stand-in data", "the user": "not the paper's data"}
RATES = ("accuracy", "balanced_accuracy", "sensitivity", "specificity")


@dataclass(frozen=True)
class Written:
    figures: pd.DataFrame  # the study's rows of reproduction.csv
    readings: pd.DataFrame  # and of readings.csv
    verdict: str
    chances: tuple[float, float]  # of the headline figure: as published, and on unseen patients


def write_study(
    study: StudyResults[Any],
    outputs: Call,
    *,
    titles: Mapping[str, str],
    key_figures: Sequence[KeyFigure],
    origin: Origin,
) -> Written:
    """`titles` says in words what each reading is."""
    findings = load(outputs.name)(study)
    own_items, study.page.items = study.page.items, []

    measured = {**study.measured, UNSEEN: _as_reading(findings, key_figures)}
    table = readings.beside_published(measured, study.published, key_figures)
    table["note"] = [
        joined_notes(row.note, ON_TRAINING if row.on_training_images else "") for row in table.itertuples()
    ]
    headline = readings.headline(table, key_figures)
    verdict = readings.verdict(readings.rows_of(table, headline), origin)
    for figure in key_figures:
        rows = readings.rows_of(table[table["reaches"].notna()], figure)
        if figure != headline and len(rows):
            name = f"{figure.item}, {metric_term(figure.metric).title}"
            study.remarks.append(f"The figure for “{name}” is {readings.verdict(rows, origin)}.")
    _show_readings(study, table, {**titles, UNSEEN: "for comparison: unseen patients"}, key_figures)

    figures = _beside_published(study, findings, origin)
    figures["headline"] = figures.index == readings.rows_of(figures, headline).index[-1]
    figures.loc[figures["headline"], "verdict"] = verdict
    _show_figures(study, figures, origin)

    _beside_controls(study, "controls", study.scorer)
    if study.mask_scorer:
        _beside_controls(study, "segmentation", study.mask_scorer)
    study.page.items += own_items

    where = {"study": figures["study"].iloc[0], "dataset": study.data.name}
    figures = figures.assign(**where, note=[joined_notes(*study.data.summary.marks, note) for note in figures["note"]])
    table = table.assign(**where, note=[joined_notes(*study.page.marks, note) for note in table["note"]])
    chance = readings.rows_of(table, headline).set_index("reading")["chance"]
    chances = float(chance.get(CLOSEST, np.nan)), float(chance.get(UNSEEN, np.nan))
    return Written(figures, table[[*readings.COLUMNS, "note"]], verdict, chances)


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
    panels = {
        f"{figure.item}\n{metric_term(figure.metric).title}": readings.rows_of(table, figure) for figure in key_figures
    }
    panels = {title: rows for title, rows in panels.items() if len(rows)}
    shown = pd.concat(panels.values())

    caption = (
        "Each reading of the paper's text: its mean over the draws, and the middle 95% of them. The first is the "
        "closest to the text. The last row is our own protocol, with its 95% interval."
    )
    notes = {
        title: joined_notes(*(part for note in rows["note"] for part in note.split("; ") if part != ON_TRAINING))
        for title, rows in panels.items()
    }
    footnotes = Footnotes(notes.values())
    chart = readings_chart({footnotes.label(title, notes[title]): rows for title, rows in panels.items()})
    study.page.figure("readings", chart, caption, footnotes.legend)

    columns = ["reading", "title", "item", "metric", "value", "low", "high", "draws", "chance", "published", "reaches"]
    shown = shown.astype({"reaches": object, "draws": object})[[*columns, "note"]].rename(columns={"title": "is"})
    shown["reaches"] = [None if pd.isna(reaches) else reaches for reaches in shown["reaches"]]
    shown["draws"] = [draws or None for draws in shown["draws"]]
    in_words = shown.drop(columns="reading").rename(columns={"is": "reading", "low": "ci_low", "high": "ci_high"})
    caption = "The chart's figures; readings.csv has every item."
    study.page.table("readings_table", shown, caption, folded=True, shown=from_frame(in_words, keys=2))


def _beside_published(study: StudyResults[Any], findings: Mapping[str, Finding], origin: Origin) -> pd.DataFrame:
    notes = dict(zip(study.measured[CLOSEST]["item"], study.measured[CLOSEST]["note"]))
    closest = {item: study.closest(item) for item in notes}
    rows = []
    for figure in study.published.itertuples():
        finding, measured = findings.get(figure.item, Finding()), closest.get(figure.item, {})
        ours = measured.get(figure.metric, Estimate())
        majority = measured.get(MAJORITY, Estimate()).value if figure.metric == "accuracy" else np.nan
        verdict = OTHER_DATA.get(origin) or _verdict(figure.published, ours, majority)
        note = joined_notes(notes.get(figure.item, ""), finding.note)
        rows.append((ours.value, *finding.leak_free.get(figure.metric, Estimate()), verdict, note))
    columns = ["as_published", "leak_free", "ci_low", "ci_high", "verdict", "note"]
    return study.published.join(pd.DataFrame(rows, study.published.index, columns))


def _verdict(published: float, ours: Estimate, majority: float) -> str:
    if np.isnan(ours.value):
        return "not measured"
    if not ours.low - ROUNDING <= published <= ours.high + ROUNDING:
        return f"not reproduced: ours is {'lower' if published > ours.high else 'higher'}"
    return "reproduced, but no higher than the majority rate" if published <= majority + ROUNDING else "reproduced"


def _show_figures(study: StudyResults[Any], figures: pd.DataFrame, origin: Origin) -> None:
    hidden = ["study", "table", "headline"] + (["verdict"] if origin in OTHER_DATA else [])
    for table, frame in figures.groupby("table", sort=False):
        caption = (
            f"The paper's {table.replace('Text', 'text')}, beside ours: as published, by the reading closest to its "
            "text, and on unseen patients, with the 95% interval."
        )
        frame = frame.drop(columns=hidden)
        study.page.table(re.sub(r"\W", "_", table.lower()), frame, caption, shown=from_frame(frame, keys=2))


def _beside_controls(study: StudyResults[Any], name: str, scorer: Scorer) -> None:
    task = scorer.task
    methods = [method for method in study.methods.values() if method.protocols(task.name)]
    if all(method.role == "control" for method in methods):
        return

    found = [estimates(scorer.per_image(study.leak_free(method.name, task))) for method in methods]
    rows = [
        (method.label, method.role, *own[scorer.primary], *(own[rate].value for rate in RATES), method.note)
        for method, own in zip(methods, found)
    ]
    frame = pd.DataFrame(rows, columns=["method", "kind", scorer.primary, "ci_low", "ci_high", *RATES, "note"])
    metrics = {metric_term(metric): [own[metric] for own in found] for metric in (scorer.primary, *RATES)}
    shown = table_of({"method": [method.term for method in methods], **metrics}, [each.caveats for each in methods])
    what = "outlines" if task.segments else "classifiers"
    caption = f"The paper's {what} on unseen patients, beside the controls, with 95% intervals."
    study.page.table(name, frame, caption, shown=shown)
