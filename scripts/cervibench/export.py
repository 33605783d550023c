"""CSV that is safe to open in a spreadsheet."""

import re
from pathlib import Path

import pandas as pd

from cervibench.atomic import replacing

FORMULA = re.compile(r"^(?=[=+\-@\t\r])(?![+-]?[\d.]*$)")


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return FORMULA.sub("'", text)


def write_csv(path: str | Path, frame: pd.DataFrame, exact: bool = False) -> None:
    """An undefined number is an empty cell. Numbers have eight digits, or with `exact` all of theirs."""
    safe = frame.copy()
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        safe[column] = frame[column].map(
            {v: spreadsheet_text(v) if isinstance(v, str) else v for v in set(frame[column])}
        )
    with replacing(path) as partial:
        safe.rename(columns=spreadsheet_text).to_csv(partial, index=False, float_format=None if exact else "%.8g")
