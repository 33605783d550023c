"""The check that runs first: from a source to the samples table and its summary."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from cervibench.claims import Claims
from cervibench.datasets.account import account
from cervibench.datasets.copies import find_copies, merge, same_value
from cervibench.datasets.ingest import Ingested, working_files
from cervibench.datasets.intake import Intake, take_in
from cervibench.datasets.listing import Conventions, Entry, Listing
from cervibench.datasets.source import Source
from cervibench.datasets.summary import ShardContent, Summary, TemplateImage, shard_count, shard_of
from cervibench.datasets.tasks import define_tasks, finest_labels
from cervibench.digest import digest
from cervibench.errors import refuse
from cervibench.paths import DatasetFolder
from cervibench.specs import ORIGINAL, Template, task_column
from cervibench.store import read_picture

NO_PATIENTS = "no patient ids: patients could not be kept apart"


class Samples(NamedTuple):
    table: pd.DataFrame
    summary: Summary
    account: str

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
    claims.add(path for entry in listing.entries for path in working_files(folder, entry.image))
    intake = take_in(listing.entries, folder, longest_side, Conventions(listing.mask_values), threads)
    claims.release(path for entry, _ in intake.unreadable for path in working_files(folder, entry.image))

    readable, unreadable = intake.readable, [message for _, message in intake.unreadable]
    problems = listing.problems + intake.ambiguous + _misread(listing, intake)
    problems += [] if exclude_unreadable and readable else unreadable
    advice = "\nWith `exclude_unreadable: true`, images that cannot be read are left out." if unreadable else ""
    refuse(problems, f" in the data set {folder.name}", "" if exclude_unreadable else advice)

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
        conventions=intake.conventions,
        digest=digest(whole, table["label"].tolist(), table["group"].tolist()),
    )
    return Samples(table, summary, account(folder.name, table, summary, listing, intake))


def _misread(listing: Listing, intake: Intake) -> list[str]:
    """Masks among the pictures, and masks in which no region was found."""
    problems = []
    drawings = [entry.path for entry, found in intake.readable if found.is_drawing]
    if listing.found_by_name and len(drawings) < len(intake.readable):
        advice = "name it as its picture with `_mask` added, move it out, or list the pictures in a sheet"
        problems += [f"{path}: looks like a mask and not like a picture; {advice}" for path in drawings]

    masked = [entry for entry, found in intake.readable if found.facts.masked]
    if masked and not any(found.facts.masked and found.facts.boxes for _, found in intake.readable):
        cause = "`mask_values` names no value of theirs" if listing.mask_values else "leave them out"
        problems.append(f"every mask is empty, such as {masked[0].mask or masked[0].path}; {cause}")
    return problems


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
