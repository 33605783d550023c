"""The check that runs first: from a source to the samples table and its summary."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd

from cervibench.claims import Claims
from cervibench.code_version import code_version
from cervibench.datasets.copies import find_copies, merge, same_value
from cervibench.datasets.ingest import Ingested, ingest, working_files
from cervibench.datasets.listing import Entry, Listing
from cervibench.datasets.source import Source
from cervibench.datasets.summary import ShardContent, Summary, TemplateImage, shard_count, shard_of
from cervibench.datasets.tasks import define_tasks, finest_labels
from cervibench.digest import digest
from cervibench.errors import InputError, refuse
from cervibench.paths import DatasetFolder
from cervibench.specs import ORIGINAL, Template, task_column
from cervibench.store import read_picture

NO_PATIENTS = "no patient ids: patients could not be kept apart"


class Samples(NamedTuple):
    table: pd.DataFrame
    summary: Summary

    def for_jobs(self) -> pd.DataFrame:
        """Without the paths, so that moving the files changes nothing that follows."""
        return self.table.drop(columns="path")

    def for_people(self) -> pd.DataFrame:
        return self.table.drop(columns=["annotation", "shard"]).astype({"boxes": str})


def check(
    source: Source,
    folder: DatasetFolder,
    claims: Claims,
    *,
    longest_side: int,
    folds: int,
    templates: Iterable[Template],
    exclude_unreadable: bool,
    threads: int,
) -> Samples:
    """Write the working pictures and describe them, or raise one error that lists every problem."""
    listing = source.listing()
    readable, unreadable = _ingest_all(listing.entries, folder, claims, longest_side, threads)
    problems = listing.problems + ([] if exclude_unreadable and readable else unreadable)
    advice = "\nWith `exclude_unreadable: true`, images that cannot be read are left out." if unreadable else ""
    refuse(problems, f" in the data set {folder.name}", advice)

    table = pd.DataFrame(_row(listing, entry, found) for entry, found in readable)
    images = table["image"].tolist()
    copies = find_copies(
        pixels=table["pixels"].tolist(),
        signatures=np.stack([found.signature for _, found in readable]),
        picture=lambda position: read_picture(folder.picture(ORIGINAL, images[position])),
    )
    table.insert(2, "group", merge(table["patient"].tolist(), copies))
    for protocol in listing.protocols:  # none of them may split a group
        table[protocol.kept_apart] = merge(table[protocol.kept_apart].tolist(), same_value(table["group"].tolist()))

    defined = define_tasks(table, listing, source.modality, folds)
    print(*defined.skipped, sep="\n")

    shards = shard_count(len(table))
    table["shard"] = [shard_of(image, shards) for image in images]
    whole = _content(table)
    summary = Summary(
        source=source.kind,
        modality=source.modality,
        annotated=bool(table["boxes"].map(bool).any()),
        tasks=defined.tasks,
        protocols=defined.protocols,
        finest_labels=finest_labels(listing),
        skipped=defined.skipped,
        marks=tuple(_marks(listing, table, [entry for entry, _ in readable])),
        remarks=tuple(listing.remarks),
        excluded=tuple(unreadable),
        copies=tuple((images[i], images[j]) for i, j in copies),
        templates=tuple(_template(wanted, table) for wanted in templates),
        shards=tuple(_content(table[table["shard"] == shard]) for shard in range(shards)),
        digest=digest(whole, table["label"].tolist(), table["group"].tolist()),
    )
    return Samples(table, summary)


def _ingest_all(
    entries: list[Entry], folder: DatasetFolder, claims: Claims, longest_side: int, threads: int
) -> tuple[list[tuple[Entry, Ingested]], list[str]]:
    """The entries that can be read, and a message for each of the others."""
    code = digest(code_version(ingest.__module__))

    def attempt(entry: Entry) -> Ingested | str:
        try:
            return ingest(entry, folder, longest_side, code)
        except InputError as error:
            return f"{entry.where}: {error}" if entry.where else str(error)

    claims.add(path for entry in entries for path in working_files(folder, entry.image))
    with ThreadPoolExecutor(threads) as pool:
        results = list(zip(entries, pool.map(attempt, entries)))

    readable = [(entry, result) for entry, result in results if isinstance(result, Ingested)]
    failed = [(entry, result) for entry, result in results if isinstance(result, str)]
    claims.release(path for entry, _ in failed for path in working_files(folder, entry.image))
    return readable, [message for _, message in failed]


def _row(listing: Listing, entry: Entry, found: Ingested) -> dict[str, object]:
    names = {"image": entry.image, "label": entry.label, "patient": entry.patient or entry.image, "path": entry.path}
    facts = vars(found.facts) | {"boxes": list(map(list, found.facts.boxes))}
    classes = {task_column(task): entry.targets.get(task) for task in listing.tasks}
    return names | entry.known | facts | classes


def _marks(listing: Listing, table: pd.DataFrame, entries: list[Entry]) -> list[str]:
    marks = list(listing.marks)
    if not all(entry.patient for entry in entries):
        marks.append(NO_PATIENTS)
    width, height = table[["source_width", "source_height"]].max()
    if listing.full_width and width < listing.full_width:
        marks.append(f"reduced copy ({width}×{height})")
    return marks


def _template(wanted: Template, table: pd.DataFrame) -> TemplateImage:
    pixels = dict(zip(table["image"], table["pixels"]))
    image = wanted.image if wanted.image and wanted.image in pixels else min(pixels, key=digest)
    if wanted.image not in (None, image):
        print(f"{wanted.image} is not an image of this data set; {image} takes its place")
    return TemplateImage(wanted, image, pixels[image])


def _content(table: pd.DataFrame) -> ShardContent:
    images = table["image"].tolist()
    return ShardContent(digest(images, table["pixels"].tolist()), digest(images, table["annotation"].tolist()))
