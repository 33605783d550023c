"""Every reading of a paper beside its published figures, and the verdict that follows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cervibench.studies.declaration import CLOSEST, KeyFigure, Origin
from cervibench.studies.measures import MAJORITY, chance

UNSEEN = "leak_free"  # stands among the readings for comparison, and is none
COLUMNS = ["study", "dataset", "reading", "item", "metric", "value", "low", "high", "chance", "published", "reaches"]
ROUNDING = 0.005  # the papers round to two decimals at worst
RATES = (
    "accuracy",
    "balanced_accuracy",
    "sensitivity",
    "specificity",
    "ppv",
    "npv",
    "precision",
    "recall",
    "f1",
    "auc",
)
WHERE = {"the paper": "", "a stand-in": " on stand-in data", "the user": " on your data"}
NEARNESS = 0.1  # for any other metric, which is neither better nor worse for being higher


def beside_published(
    measured: Mapping[str, pd.DataFrame], published: pd.DataFrame, key_figures: Iterable[KeyFigure]
) -> pd.DataFrame:
    """From each reading's table: its rows for the published figures and the key ones.

    Where a paper gives an item twice, the later table counts.
    """
    figures = dict(zip(zip(published["item"], published["metric"]), published["published"]))
    wanted = {*figures, *key_figures}
    rows = []
    for reading, table in measured.items():
        majority = table[table["metric"] == MAJORITY].set_index("item")["value"]
        for row in table.itertuples(index=False):
            if (row.item, row.metric) in wanted and not np.isnan(row.value):
                figure = figures.get((row.item, row.metric), np.nan)
                comparable = reading != UNSEEN and not np.isnan(figure)
                found = {"reading": reading, **row._asdict(), "published": figure}
                found["chance"] = chance(row.metric, majority.get(row.item, np.nan))
                found["reaches"] = _reaches(row.metric, row.low, row.high, figure) if comparable else None
                rows.append(found)
    return pd.DataFrame(rows).astype({"reaches": "boolean"})


def _reaches(metric: str, low: float, high: float, published: float) -> bool:
    if metric in RATES:
        return bool(high >= published - ROUNDING)
    margin = NEARNESS * abs(published)
    return bool(low - margin <= published <= high + margin)


def rows_of(readings: pd.DataFrame, figure: KeyFigure) -> pd.DataFrame:
    return readings[(readings["item"] == figure.item) & (readings["metric"] == figure.metric)]


def headline(readings: pd.DataFrame, key_figures: Sequence[KeyFigure]) -> KeyFigure:
    """The first that is published and could be measured."""
    return next(figure for figure in key_figures if rows_of(readings, figure)["published"].notna().any())


def verdict(rows: pd.DataFrame, origin: Origin) -> str:
    """A sentence from one figure's rows."""
    readings, unseen = rows[rows["reading"] != UNSEEN], rows[rows["reading"] == UNSEEN]
    reaching = readings[readings["reaches"].astype(bool)]
    where = WHERE[origin]

    if reaching.empty:
        count = "its one reading" if len(readings) == 1 else f"any of {len(readings)} readings"
        sentence = f"not reached{where} under {count}"
    elif not any(map(_beats_chance, reaching.itertuples())):
        sentence = f"reached{where} only at {_chance_in_words(rows)}"
    else:
        telling = reaching[list(map(_beats_chance, reaching.itertuples()))]
        sentence = f"reached{where}"
        if telling["on_training_images"].all() and telling["metric"].isin(RATES).all():
            sentence += " when scored on its training images"
        if CLOSEST not in set(telling["reading"]):
            sentence += ", though not by the reading closest to the text"

    for row in unseen.dropna(subset=["low", "chance"]).itertuples():
        if row.high < row.chance:
            sentence += f"; below {_chance_in_words(rows)} on unseen patients"
        else:
            sentence += f"; {'above' if row.low > row.chance else 'at'} chance on unseen patients"
    return sentence


def _beats_chance(row: Any) -> bool:
    """Neither our draws nor the published figure itself can be had without looking."""
    return not (row.low <= row.chance + ROUNDING or row.published <= row.chance + ROUNDING)


def _chance_in_words(rows: pd.DataFrame) -> str:
    return "the majority rate" if rows["metric"].iloc[0] == "accuracy" else "chance"
