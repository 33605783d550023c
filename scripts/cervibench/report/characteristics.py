"""The table of patients' characteristics."""

from collections.abc import Iterator

import pandas as pd

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.subgroups import MISSING
from cervibench.figures.table import Table, table_of
from cervibench.report.anonymity import FEWEST_SHOWN, shown_count, shown_name
from cervibench.specs import HELD_OUT, Column
from cervibench.wording import plural

FEW = f"under {FEWEST_SHOWN}"


def characteristics(data: Dataset, anonymous: bool) -> pd.DataFrame:
    summary = data.summary
    columns = list(dict.fromkeys(filter(None, [*summary.clinical, *summary.subgroups, summary.site])))
    cohorts = {title: dict(_describe(data, samples, columns, anonymous)) for title, samples in _cohorts(data)}
    return pd.DataFrame(cohorts).rename_axis("characteristic").reset_index()


def for_readers(frame: pd.DataFrame, unit: str) -> tuple[Table, str]:
    """With a sentence on how to read it. `unit` is what a patient is in this data set."""
    renamed = frame.replace({"characteristic": {"patients": plural(unit), "images per patient": f"images per {unit}"}})
    how = (
        "Counts with their shares, or the median with its quartiles. "
        f"Each {unit} counts with the values of the first image, and is positive if any image is."
    )
    return table_of(renamed.drop(index=[0, 2] if unit == "image" else []).to_dict("list")), how


def _cohorts(data: Dataset) -> Iterator[tuple[str, pd.DataFrame]]:
    samples = data.samples
    yield "all", samples
    for task in [task for task in data.summary.all_tasks if task.screening][:1]:
        highest = samples["patient"].map(data.labelled(task, samples.index).groupby("patient")["truth"].max())
        yield from ((f"class {name}", samples[highest == truth]) for truth, name in enumerate(task.classes))
    if samples[HELD_OUT].any():
        yield "for training", samples[~samples[HELD_OUT]]
        yield "held out", samples[samples[HELD_OUT]]


def _describe(
    data: Dataset, samples: pd.DataFrame, columns: list[Column], anonymous: bool
) -> Iterator[tuple[str, str]]:
    patients = samples.groupby("patient")
    yield "patients", f"{len(patients):,}"
    yield "images", f"{len(samples):,}"
    yield "images per patient", _quartiles(patients.size(), anonymous=False)
    for column in columns:
        values = patients[column.stored].first()
        if not column.levels:
            yield column.name, _quartiles(values.dropna(), anonymous)
        for level in column.levels:
            yield f"{column.name}: {shown_name(column, level, data, anonymous)}", _share(values == level, anonymous)
        if data.samples[column.stored].isna().any():
            yield f"{column.name}: {MISSING}", _share(values.isna(), anonymous)


def _quartiles(values: pd.Series, anonymous: bool) -> str:
    if values.empty or not shown_count(len(values), anonymous):
        return ""
    return "{:.4g} [{:.4g}, {:.4g}]".format(*values.quantile([0.5, 0.25, 0.75]))


def _share(holds: pd.Series, anonymous: bool) -> str:
    if holds.empty:
        return ""
    count = shown_count(holds.sum(), anonymous)
    return f"{count} ({holds.mean():.0%})" if count else FEW
