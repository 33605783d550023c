"""Scoring new images with a saved model, through the same stages as the pipeline's."""

import io
import tempfile
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from cervibench.datasets import sheet
from cervibench.datasets.dataset import Dataset
from cervibench.datasets.ingest import ingest
from cervibench.datasets.listing import Entry, name_images, pictures_under
from cervibench.errors import InputError
from cervibench.export import write_csv
from cervibench.models.build import class_scores
from cervibench.plan.stages import chain
from cervibench.saved.archive import Saved, read_model
from cervibench.segment.regions import measure, overlay
from cervibench.stages.runner import run_image, stack
from cervibench.store import write_bytes, write_picture

SHEETS = (".csv", ".tsv", ".xlsx")


def predict(model: Path, inputs: Sequence[Path], out: Path, trust: bool = False) -> pd.DataFrame:
    """Score pictures, folders of them or sheets. Overlays go to a folder beside `out`, named after it."""
    saved, entries = read_model(model, trust), _entries(inputs)
    if out.resolve() in {path.resolve() for path in (model, *inputs, *(Path(entry.path) for entry in entries))}:
        raise InputError(f"--out {out} would overwrite an input")
    about, overlays = saved.about, out.with_name(f"{out.stem}_overlays")
    table = pd.DataFrame({"image": [entry.path for entry in entries]})
    with tempfile.TemporaryDirectory() as scratch:
        data, ids = _prepare(Path(scratch), saved, entries), [f"new {entry.image}" for entry in entries]
        X = data.inputs(about["method"], ids)
        if not about["method"]["segments"]:
            scores = class_scores(saved.estimator, X, len(about["classes"]))
            table["predicted"] = [about["classes"][index] for index in scores.argmax(axis=1)]
            table[[f"score_{name}" for name in about["classes"]]] = scores
            if hasattr(saved.estimator, "flag") and about["screening"]:
                table["flagged_at_95"] = saved.estimator.flag(X)
        measurements = {}
        for row, mask in _masks(saved, data, X, ids, table):
            path = overlays / f"{entries[row].image}.png"
            write_picture(path, overlay(data.picture("original", ids[row]), mask))
            measurements[row] = {**measure(mask), "overlay": str(path)}
    table = table.join(pd.DataFrame.from_dict(measurements, orient="index"))
    if notes := list(filter(None, [*about["trained_on"]["marks"], about["method"]["note"]])):
        table["note"] = "the model's training: " + "; ".join(notes)
    write_csv(out, table)
    return table


def _entries(inputs: Sequence[Path]) -> list[Entry]:
    entries = []
    for path in inputs:
        if path.suffix.lower() in SHEETS:
            listing = sheet.read(path, labelled=False)
            _refuse(listing.problems)
            entries += listing.entries
        else:
            entries += [Entry(str(file), "", None, "") for file in (pictures_under(path) if path.is_dir() else [path])]
    _refuse([] if entries else ["no pictures were found"])
    entries = list({entry.path: entry for entry in entries}.values())
    name_images(entries, Path.cwd())
    return entries


def _prepare(root: Path, saved: Saved, entries: list[Entry]) -> Dataset:
    """Run the model's stages in `root`. The ids hold a space, so none can be that of the model's reference picture."""
    for image, content in saved.pictures.items():
        write_bytes(root / "preprocessed" / "original" / f"{image}.png", content)
    rows, problems = [], []
    for entry in entries:
        renamed = replace(entry, image=f"new {entry.image}")
        try:
            rows.append({"image": renamed.image, **ingest(renamed, root, saved.about["longest_side"], "")[0]})
            if saved.about["method"]["needs_boxes"] and not rows[-1]["boxes"]:
                raise InputError(f"{entry.path}: this method needs an expert's box; give a sheet with boxes or masks")
        except InputError as error:
            problems.append(str(error))
    if saved.about["method"]["needs_annotation"] and not problems and not any(row["boxes"] for row in rows):
        problems.append("this method needs an expert's annotation; give a sheet with boxes or masks")
    _refuse(problems)
    values = {}
    for name, spec in chain(saved.about["stages"]).items():
        if spec["backbone"]:
            spec["settings"]["device"] = "cpu"
        with redirect_stdout(io.StringIO()):
            values[name] = stack(spec, {row["image"]: run_image(root, spec, row) or {} for row in rows})
    return Dataset(root, values)


def _masks(saved: Saved, data: Dataset, X: Any, ids: list[str], table: pd.DataFrame) -> Any:
    """(row, mask) from the estimator if it segments, or else from a stage. A stage's lesion needs a positive call."""
    if hasattr(saved.estimator, "segment"):
        yield from enumerate(saved.estimator.segment(X))
        return
    for step, spec in chain(saved.about["stages"]).items():
        if spec["module"] == "segmentation":
            for row, image in enumerate(ids):
                if (
                    step == "nucleus"
                    or not saved.about["screening"]
                    or table["predicted"][row] == saved.about["classes"][1]
                ):
                    yield row, data.picture(step, image) > 0


def _refuse(problems: list[str]) -> None:
    if problems:
        raise InputError(f"{len(problems)} problem(s):\n  " + "\n  ".join(problems))
