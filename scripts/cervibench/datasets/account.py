"""What the check understood of a data set, in words for its owner."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import pandas as pd

from cervibench.datasets.intake import Intake
from cervibench.datasets.listing import Listing
from cervibench.datasets.summary import Summary
from cervibench.specs import HELD_OUT, Column


def account(name: str, table: pd.DataFrame, summary: Summary, listing: Listing, intake: Intake) -> str:
    """An item's details follow it as a list, in which each file has a line."""
    patients = (
        f"{table['patient'].nunique():,} patients"
        if all(entry.patient for entry in listing.entries)
        else "no patient ids"
    )
    lines = [
        f"Data set {name} ({summary.modality}): {len(table):,} images, {patients}, {table['group'].nunique():,} groups",
        *_classes(table, summary),
        *summary.skipped,
        *_columns(listing),
        *_unselected(listing),
        *_further_columns(table, summary),
        *_test_set(table, listing),
        *_annotation(table, intake),
        *_pictures(intake),
        *_left_out([*listing.left_out, *((message, "unreadable") for message in summary.excluded)]),
        *_copies(table, summary),
        *summary.remarks,
        *(f"Marked on every result: {mark}" for mark in summary.marks),
    ]
    return "\n".join(lines) + "\n"


def class_balance(table: pd.DataFrame, summary: Summary) -> pd.DataFrame:
    balance = [
        (task.name, name, len(rows), rows["patient"].nunique(), rows["group"].nunique())
        for task in summary.all_tasks
        for name in task.classes
        for rows in [table[table[task.column] == name]]
    ]
    return pd.DataFrame(balance, columns=["task", "class", "images", "patients", "groups"])


def _classes(table: pd.DataFrame, summary: Summary) -> Iterator[str]:
    yield from class_balance(table, summary).to_string(index=False).splitlines()
    for task in [task for task in summary.all_tasks if task.screening][:1]:
        healthy, diseased = (sorted(set(table["label"][table[task.column] == name])) for name in task.classes)
        yield f"Labels that count as negative: {', '.join(healthy)}"
        yield f"Labels that count as positive: {', '.join(diseased)}"


def _columns(listing: Listing) -> Iterator[str]:
    if listing.columns:
        used = [role if role == heading else f"{heading} (as {role})" for role, heading in listing.columns.items()]
        yield f"Columns used: {', '.join(used)}"
        yield f"Columns unused: {', '.join(listing.unused_columns) or 'none'}"


def _unselected(listing: Listing) -> Iterator[str]:
    if listing.unselected:
        yield "Rows left out by `where`:"
        yield from (f"- {heading} is {value}: {rows:,}" for heading, value, rows in listing.unselected)


def _further_columns(table: pd.DataFrame, summary: Summary) -> Iterator[str]:
    uses = {"Clinical columns": summary.clinical, "Subgroups": summary.subgroups, "Site": [summary.site]}
    for use, columns in uses.items():
        if any(columns):
            yield f"{use}, in images:"
            yield from (f"- {column.name}: {_values(table[column.stored], column)}" for column in filter(None, columns))
    if summary.site and (shared := (table.groupby("group")[summary.site.stored].nunique() > 1).sum()):
        yield f"Groups at several sites: {shared:,}. by_site leaves them out of training when it tests one of those."


def _values(values: pd.Series, column: Column) -> str:
    counts = ", ".join(f"{level} {(values == level).sum():,}" for level in column.levels)
    return f"{counts or f'numbers from {values.min():g} to {values.max():g}'}; {values.isna().sum():,} missing"


def _test_set(table: pd.DataFrame, listing: Listing) -> Iterator[str]:
    if len(tested := table[table[HELD_OUT]]):
        yield f"Held out of every other protocol: {len(tested):,} images of {tested['patient'].nunique():,} patients"
        yield from (f"- {label}: {count:,} images" for label, count in tested["label"].value_counts().items())
    elif any("split" in entry.known for entry in listing.entries):
        yield "`split` is not used. For a fixed test set, add `holdout: {column: split, test: [test]}`."


def _annotation(table: pd.DataFrame, intake: Intake) -> Iterator[str]:
    boxed = table["boxes"].map(bool)
    empty = (table["masked"] & ~boxed).sum()
    yield f"Images with a mask: {table['masked'].sum():,} ({empty:,} empty); with boxes: {boxed.sum():,}"
    sides = {found.sides[:2] for _, found in intake.readable if found.sides and found.sides.region}
    yield from (f"- the region is {region} on a ground of {ground}" for ground, region in sorted(sides))


def _pictures(intake: Intake) -> Iterator[str]:
    for depth in intake.conventions.depths:
        if count := sum(found.depth == depth for _, found in intake.readable):
            yield f"Pictures of 16 bits, taken to use {depth}: {count:,}"
    if paged := [f"- {entry.path} ({found.pages} pages)" for entry, found in intake.readable if found.pages > 1]:
        yield f"Files of which only the first page or frame is read: {len(paged):,}"
        yield from paged


def _left_out(files: Iterable[tuple[str, str]]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for file, reason in files:
        by_reason[reason].append(file)
    if not by_reason:
        yield "Files left out: none"
    for reason, names in by_reason.items():
        yield f"Files left out, {reason}: {len(names):,}"
        yield from (f"- {name}" for name in names)


def _copies(table: pd.DataFrame, summary: Summary) -> Iterator[str]:
    """Those under different patients come first."""
    yield f"Copies, each kept in its original's group: {len(summary.copies):,}" if summary.copies else "Copies: none"
    labels = dict(zip(table["image"], table["label"]))
    patients = dict(zip(table["image"], table["patient"]))
    for one, other in sorted(summary.copies, key=lambda pair: patients[pair[0]] == patients[pair[1]]):
        conflict = f", labelled {labels[one]} and {labels[other]}" if labels[one] != labels[other] else ""
        yield f"- {one} and {other}{conflict}"
