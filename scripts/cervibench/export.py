"""Tables for people: CSV that is safe to open in a spreadsheet, and LaTeX."""

import re
from pathlib import Path

import pandas as pd

from cervibench.atomic import replacing, write_bytes

FORMULA = re.compile(r"^(?=[=+\-@\t\r])(?![+-]?[\d.]*$)")
LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": "$<$", ">": "$>$"}
    | {"×": r"$\times$", "−": "$-$", "–": "--", "≥": r"$\ge$", "χ": r"$\chi$", "²": "$^2$", "µ": r"$\mu$", "\n": " "}
)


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


def cell_text(value: object) -> str:
    """A cell as it is printed: rates with three decimals, and an undefined number in words."""
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if value != value:
        return "undefined"
    if abs(value) >= 100:
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.1f}"
    return f"{value:.3f}" if value == 0 or abs(value) >= 0.001 else f"{value:.1e}"


def write_latex(path: str | Path, frame: pd.DataFrame, caption: str) -> None:
    """A table for the booktabs package."""
    cells = [[_latex_cell(cell) for cell in row] for row in frame.itertuples(index=False)]
    text = pd.DataFrame(cells, columns=list(map(_latex_cell, frame.columns)), dtype=object)
    align = "".join("r" if pd.api.types.is_numeric_dtype(kind) else "l" for kind in frame.dtypes)
    style = text.style.hide(axis="index").set_table_styles([{"selector": "small", "props": ":\\relax"}])
    table = style.to_latex(
        column_format=align, caption=caption.translate(LATEX), position_float="centering", hrules=True
    )
    write_bytes(path, table.encode())


def _latex_cell(value: object) -> str:
    """In braces, since a row that starts with a bracket or a star would belong to the line break before it."""
    return f"{{{cell_text(value).translate(LATEX)}}}"
