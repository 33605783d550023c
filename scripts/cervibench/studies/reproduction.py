"""The published figures beside ours."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from cervibench.report.folio import read_folio

COLUMNS = ["study", "table", "item", "metric", "dataset", "published", "as_published", "leak_free", "ci_low", "ci_high"]


def published_figures(path: str, study: str | None = None) -> pd.DataFrame:
    figures = pd.read_csv(path).assign(headline=lambda frame: frame["headline"].notna())
    return figures[figures["study"] == study] if study else figures


def reproduction(settings: Mapping[str, Any]) -> pd.DataFrame:
    """A row for each published figure and data set. A study that no data set supports has rows that say why."""
    rows = [row for folder in settings["folders"] for row in read_folio(folder)["rows"]]
    for study, reasons in settings["skipped"].items():
        if all(reasons.values()):
            verdict = "skipped: " + "; ".join(dict.fromkeys(reasons.values()))
            rows += (
                published_figures(settings["published"], study)
                .assign(dataset="", verdict=verdict, note="")
                .to_dict("records")
            )
    return pd.DataFrame(rows, columns=[*COLUMNS, "verdict", "note", "headline"]).astype({"headline": bool})
