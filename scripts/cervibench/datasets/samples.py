"""The check that runs first: from a source to the samples table and the plan that all later jobs follow."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.copies import find_copies, merge, same_value
from cervibench.datasets.ingest import ingest
from cervibench.datasets.listing import Entry, Listing
from cervibench.datasets.sources import list_source
from cervibench.datasets.tasks import define_tasks
from cervibench.errors import InputError
from cervibench.export import write_csv
from cervibench.plan.code import code_digest, digest
from cervibench.plan.settings import Settings
from cervibench.plan.stages import shard_count
from cervibench.store import read_picture, write_json, write_table

NO_PATIENTS = "no patient ids: patients could not be kept apart"
ANNOCERV_WIDTH = 2976


def build(root: Path, settings: Settings, threads: int) -> None:
    """Write samples.csv, and samples.parquet and plan.json in the cache. Raise one error that lists every problem."""
    source = settings["source"]
    listing = list_source(source)
    entries, facts, signatures, unreadable = _ingest_all(listing, root, settings["longest_side"], threads)
    if problems := listing.problems + (unreadable if not (settings["exclude_unreadable"] and entries) else []):
        hint = "\nWith `exclude_unreadable: true`, images that cannot be read are left out." if unreadable else ""
        raise InputError(f"{len(problems)} problem(s) in the data set {root.name}:\n  " + "\n  ".join(problems) + hint)

    samples = _table(listing, entries, facts)
    images = samples["image"].tolist()
    copies = find_copies(
        samples["pixels"].tolist(),
        np.stack(signatures),
        lambda i: read_picture(root / "preprocessed" / "original" / f"{images[i]}.png"),
    )
    samples.insert(2, "group", merge(samples["patient"].tolist(), copies))
    if "day" in samples:
        samples["day"] = merge(samples["day"].tolist(), same_value(samples["group"].tolist()))
    tasks, skipped = define_tasks(samples, listing, source["modality"], settings["folds"])
    hashes = samples["image"].map(digest)
    shards = shard_count(len(samples))
    samples["shard"] = [int(key, 16) % shards for key in hashes]
    reference = settings["reference"] if settings["reference"] in images else images[hashes.argmin()]

    plan = {
        "modality": source["modality"],
        "images": len(samples),
        "annotated": bool(samples["boxes"].map(bool).any()),
        "tasks": tasks,
        "skipped": skipped,
        "study_tasks": listing.study_tasks,
        "own_data_of": listing.own_data_of,
        "marks": listing.marks + _marks(source, samples, entries),
        "remarks": listing.remarks,
        "excluded": unreadable,
        "copies": [(images[i], images[j]) for i, j in copies],
        "reference": {"image": reference, "pixels": samples["pixels"][images.index(reference)]},
        "shards": [_digests(samples[samples["shard"] == shard]) for shard in range(shards)],
        "digest": digest(_digests(samples), samples["label"].tolist(), samples["group"].tolist()),
    }
    _prune(root, set(images), plan)
    write_table(root / "cache" / "samples.parquet", samples)
    write_csv(root / "samples.csv", samples.drop(columns=["annotation", "shard"]).astype({"boxes": str}))
    write_json(root / "cache" / "plan.json", plan)
    if settings["reference"] not in (None, reference):
        print(f"anfis.reference is not an image of {root.name}; {reference} is the reference here")
    print(*skipped, sep="\n")


def _ingest_all(
    listing: Listing, root: Path, longest: int, threads: int
) -> tuple[list[Entry], list[dict[str, Any]], list[Array], list[str]]:
    code = code_digest("cervibench.datasets.ingest")

    def attempt(entry: Entry) -> tuple[dict[str, Any], Array] | str:
        try:
            return ingest(entry, root, longest, code)
        except InputError as error:
            return f"{entry.where}: {error}" if entry.where else str(error)

    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(attempt, listing.entries))
    kept = [(entry, result) for entry, result in zip(listing.entries, results) if not isinstance(result, str)]
    unreadable = [result for result in results if isinstance(result, str)]
    return (
        [entry for entry, _ in kept],
        [result[0] for _, result in kept],
        [result[1] for _, result in kept],
        unreadable,
    )


def _table(listing: Listing, entries: list[Entry], facts: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(
        {"image": entry.image, "label": entry.label, "patient": entry.patient or entry.image, "path": entry.path}
        | entry.known
        | fact
        | {f"task_{task}": entry.targets.get(task) for task in listing.tasks}
        for entry, fact in zip(entries, facts)
    )


def _marks(source: Settings, samples: pd.DataFrame, entries: list[Entry]) -> list[str]:
    marks = [] if all(entry.patient for entry in entries) else [NO_PATIENTS]
    width, height = samples[["source_width", "source_height"]].max()
    if source["kind"] == "annocerv" and width < ANNOCERV_WIDTH:
        marks.append(f"reduced copy ({width}×{height})")
    return marks


def _digests(samples: pd.DataFrame) -> dict[str, str]:
    return {column: digest(samples["image"].tolist(), samples[column].tolist()) for column in ("pixels", "annotation")}


def _prune(root: Path, images: set[str], plan: Settings) -> None:
    """Delete what removed images, tasks and shards and interrupted jobs have left behind."""
    patterns = ("preprocessed/*/", "features/*/", "cache/*/", "inspect/")
    for folder in {folder for pattern in patterns for folder in root.glob(pattern)} - {root / "cache" / "jobs"}:
        for item in os.scandir(folder):
            stem, _, suffix = item.name.rpartition(".")
            if suffix in ("png", "npz", "partial") and stem not in images:
                Path(item).unlink(missing_ok=True)
    for file in root.glob("cache/jobs/shards/*/*.npz"):
        if not file.stem.endswith(f"-of-{len(plan['shards'])}"):
            file.unlink()
    for folder in (*root.glob("predictions/*/"), *root.glob("folds/*/")):
        if folder.name not in plan["tasks"]:
            shutil.rmtree(folder)
