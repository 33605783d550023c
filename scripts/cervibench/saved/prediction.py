"""`cervibench predict`: scoring new images with a saved model."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from cervibench.datasets.listing import Entry, Listing, name_images, pictures_under
from cervibench.datasets.own.sheet import read_sheet
from cervibench.datasets.source import files_in
from cervibench.errors import refuse
from cervibench.export import write_csv
from cervibench.saved.application import Application, applied
from cervibench.saved.archive import read_model
from cervibench.saved.destination import NOTE, Destination
from cervibench.saved.probes import verify
from cervibench.segment.regions import measure, overlay
from cervibench.specs import ORIGINAL

SHEETS = (".csv", ".tsv", ".xlsx")


def predict(model: Path, inputs: Sequence[Path], out: Path, trust: bool = False) -> pd.DataFrame:
    """Score pictures, folders of them or sheets, and write the table and any overlays."""
    saved = read_model(model, trust)
    destination = Destination(out)
    entries = _entries(inputs)
    destination.refuse_inputs([model, *inputs, *files_in(Listing(entries))])
    verify(saved, model)

    table = pd.DataFrame({"image": [entry.path for entry in entries]})
    with applied(saved, entries) as run:
        if not saved.about.method.segments:
            table = table.join(_scores(run))
        table = table.join(_overlays(run, destination))

    if notes := list(filter(None, [*saved.about.trained_on.marks, saved.about.method.note])):
        table["note"] = NOTE + "; ".join(notes)
    write_csv(out, table)
    return table


def _entries(inputs: Sequence[Path]) -> list[Entry]:
    entries = []
    for path in inputs:
        if path.suffix.lower() in SHEETS:
            listing = read_sheet(path, labelled=False)
            refuse(listing.problems)
            entries += listing.entries
        else:
            files = pictures_under(path) if path.is_dir() else [path]
            entries += [Entry(str(file), label="", patient=None, where="") for file in files]
    refuse([] if entries else ["no pictures were found"])

    entries = list({Path(entry.path).absolute(): entry for entry in entries}.values())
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
