"""The published figures, alone and beside ours."""

from collections.abc import Iterable

import pandas as pd

from cervibench.studies import readings
from cervibench.studies.declaration import Coverage
from cervibench.tables import read_frame

FIGURE = ["study", "table", "item", "metric"]
COLUMNS = [*FIGURE, "dataset", "published", "as_published", "leak_free", "ci_low", "ci_high", "verdict", "note"]


def published_figures(path: str, study: str | None = None) -> pd.DataFrame:
    figures = pd.read_csv(path)
    return figures[figures["study"] == study] if study else figures


def reproduction(published: str, findings: Iterable[str], coverage: Iterable[Coverage]) -> pd.DataFrame:
    """A row for each published figure and data set. A study that no data set supports has rows that say why."""
    parts = list(map(read_frame, findings))
    for study in coverage:
        if not study.datasets:
            figures = published_figures(published, study.name)
            verdict = "skipped: " + "; ".join(dict.fromkeys(reason for _, reason in study.skipped))
            headline = figures.index == readings.rows_of(figures, study.headline).index[-1]
            parts.append(figures.assign(dataset="", verdict=verdict, note="", headline=headline))
    return _stacked(parts, [*COLUMNS, "headline"]).astype({"headline": bool})


def all_readings(files: Iterable[str]) -> pd.DataFrame:
    return _stacked(list(map(read_frame, files)), [*readings.COLUMNS, "note"])


def _stacked(parts: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame([row for part in parts for row in part.to_dict("records")], columns=columns)
