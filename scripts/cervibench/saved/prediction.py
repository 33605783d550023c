"""`cervibench predict`: scoring new images with a saved model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.grid import SHEETS
from cervibench.datasets.listing import Entry, Listing, name_images
from cervibench.datasets.own.mask_names import pair_masks
from cervibench.datasets.own.sheet import read_sheet_of_new_images
from cervibench.datasets.source import files_in
from cervibench.datasets.walking import pictures_under, real_paths
from cervibench.errors import InputError, refuse
from cervibench.export import write_csv
from cervibench.figures.numbers import number_text
from cervibench.models.splits import ABSENT
from cervibench.saved.application import Application, applied
from cervibench.saved.archive import read_model
from cervibench.saved.assessment import UnknownLabelError, assess, true_classes
from cervibench.saved.destination import NOTE, Destination
from cervibench.saved.limits import range_summary, range_table
from cervibench.saved.model import Description
from cervibench.saved.probes import verify
from cervibench.segment.regions import measure, overlay
from cervibench.specs import ORIGINAL

PRIOR = "it only returns the prior, so its scores do not depend on the picture"


def predict(
    model: Path,
    inputs: Sequence[Path],
    out: Path,
    trust: bool = False,
    positive: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Score pictures, folders of them or sheets, write the table, overlays and metrics, and print the limits."""
    saved = read_model(model, trust)
    method, destination = saved.about.method, Destination(out)
    entries = _entries(inputs, saved.about, columns or {})
    destination.refuse_inputs([model, *inputs, *files_in(Listing(entries))])
    truth = _truth(saved.about, entries, positive)
    if labelled := (truth != ABSENT).any():
        destination.reserve_metrics()
    verify(saved, model)
    if not method.needs_annotation:
        entries = [replace(entry, mask=entry.mask if method.segments else None, boxes=[]) for entry in entries]

    table = pd.DataFrame({"image": [entry.path for entry in entries]})
    with applied(saved, entries) as run:
        if not method.segments:
            table = table.join(_scores(run))
        table = table.join(range_table(saved.about.limits, run.appearances()))
        table = table.join(_overlays(run, destination))
        metrics = assess(run, entries, truth) if labelled else None

    prior = PRIOR if saved.about.returns_prior else None
    if notes := list(filter(None, [*saved.about.trained_on.marks, method.note, prior])):
        table["note"] = NOTE + "; ".join(notes)
    destination.delete_earlier_metrics()
    write_csv(out, table)

    print(f"The model is for {saved.about.trained_on.modality} pictures. {range_summary(table)}")
    if prior:
        print(f"Do not rely on this model: {prior}.")
    if metrics is not None:
        _write_metrics(metrics, destination.metrics)
    return table


def _truth(about: Description, entries: Sequence[Entry], positive: Sequence[str]) -> Array:
    try:
        return true_classes(about, entries, positive)
    except UnknownLabelError as error:
        print(error)
        return np.full(len(entries), ABSENT)


def _write_metrics(metrics: pd.DataFrame, path: Path) -> None:
    if metrics.empty:
        print("No metrics: the model was trained on pictures of all these patients.")
        return
    write_csv(path, metrics)
    print(metrics.drop(columns="note").map(number_text).to_string(index=False))
    print(f"These metrics, with 95% intervals, are of {metrics['note'][0]}. They are in {path}.")


def _entries(inputs: Sequence[Path], about: Description, columns: Mapping[str, str]) -> list[Entry]:
    entries, clinical = [], [column.name for column in about.method.clinical]
    for path in inputs:
        if path.suffix.lower() in SHEETS:
            listing = read_sheet_of_new_images(path, dict(about.trained_on.headings), columns, clinical)
            refuse(listing.problems)
            label, patient = (listing.columns.get(role, f"none (--{role} names it)") for role in ("label", "patient"))
            print(f"{path}: the column of labels is {label}, and that of patients is {patient}.")
            entries += listing.entries
        elif clinical:
            raise InputError(f"{path}: this model needs a sheet with the columns {', '.join(clinical)}")
        elif path.is_dir():
            pairing = pair_masks([file.relative_to(path) for file in pictures_under(path)])
            for picture, masks in pairing.masks.items():
                mask = str(path / masks[0]) if len(masks) == 1 else None
                entries.append(Entry(str(path / picture), label="", patient=None, where="", mask=mask))
        else:
            entries.append(Entry(str(path), label="", patient=None, where=""))
    refuse([] if entries else ["no pictures were found"])

    real_path = real_paths()
    entries = list({real_path(entry.path): entry for entry in entries}.values())
    name_images(entries, Path.cwd())
    return entries


def _scores(run: Application) -> pd.DataFrame:
    classes = run.about.classes
    table = pd.DataFrame(run.scores, columns=[f"score_{name}" for name in classes])
    table.insert(0, "predicted", [classes[index] for index in run.scores.argmax(axis=1)])
    for point, threshold in run.about.thresholds:
        table[f"flagged_{point}"] = run.scores[:, 1] >= threshold
    return table


def _overlays(run: Application, destination: Destination) -> pd.DataFrame:
    """The measurements of each mask, by its image's position."""
    rows: dict[int, dict[str, object]] = {}
    for position, mask in run.masks():
        if not rows:
            destination.reserve_overlays(run.images)
        image = run.images[position]
        path = destination.write_overlay(image, overlay(run.inputs.picture(ORIGINAL, image), mask))
        rows[position] = {**measure(mask), "overlay": str(path)}

    destination.delete_other_overlays(image for position, image in enumerate(run.images) if position not in rows)
    return pd.DataFrame.from_dict(rows, orient="index")
