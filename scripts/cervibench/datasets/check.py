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
from cervibench.specs import HAS_PATIENT_ID, HELD_OUT, HOLDOUT, ORIGINAL, Template, task_column
from cervibench.store import read_picture

NO_PATIENTS = "no patient ids: patients could not be kept apart"


class Samples(NamedTuple):
    table: pd.DataFrame
    summary: Summary
    account: str
    further: pd.DataFrame  # all else that is known of each image

    def for_jobs(self) -> pd.DataFrame:
        """Without the paths and the unused columns, so that a change in those changes nothing that follows."""
        return self.table.drop(columns="path")

    def for_people(self) -> pd.DataFrame:
        hidden = ["annotation", "shard", *(name for name in self.table if name.startswith("_"))]
        ours = self.table.drop(columns=hidden).astype({"boxes": str})
        further = self.further.rename(columns={name: f"sheet_{name}" for name in ours})
        after_path = ours.columns.get_loc("path") + 1
        return pd.concat([ours.iloc[:, :after_path], further, ours.iloc[:, after_path:]], axis=1)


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
    further = pd.DataFrame([entry.known for entry, _ in readable], table.index)
    described = [column.stored for column in (*listing.clinical, *listing.subgroups)]
    for name in [*described, *(protocol.kept_apart for protocol in listing.protocols if protocol.name != HOLDOUT)]:
        table[name] = further.pop(name) if name not in table else table[name]
    table[HELD_OUT] = further.pop(HELD_OUT) if HOLDOUT in [protocol.name for protocol in listing.protocols] else False

    images = table["image"].tolist()
    copies = find_copies(
        pixels=table["pixels"].tolist(),
        signatures=np.stack([found.signature for _, found in readable]),
        picture=lambda position: read_picture(folder.picture(ORIGINAL, images[position])),
    )
    table.insert(2, "group", merge(table["patient"].tolist(), copies))
    for name in [protocol.kept_apart for protocol in listing.protocols if protocol.tests == "folds"]:
        table[name] = merge(table[name].tolist(), same_value(table["group"].tolist()))  # no fold may split a group
    refuse(_on_both_sides(table), f" in the data set {folder.name}")

    defined = define_tasks(table, listing, source.modality, folds)

    shards = shard_count(len(table))
    table["shard"] = [shard_of(image, shards) for image in images]
    whole = _content(table)
    summary = Summary(
        source=source.kind,
        modality=source.modality,
        annotated=bool(table["boxes"].map(bool).any()),
        tasks=defined.tasks,
        untrainable=defined.untrainable,
        protocols=defined.protocols,
        clinical=listing.clinical,
        subgroups=listing.subgroups,
        site=listing.site,
        headings=tuple(sorted(listing.columns.items())),
        finest_labels=finest_labels(listing),
        skipped=defined.skipped,
        marks=tuple(_marks(listing, table, [entry for entry, _ in readable])),
        remarks=tuple(listing.remarks),
        excluded=tuple(unreadable),
        copies=tuple((images[i], images[j]) for i, j in copies),
        templates=tuple(_template(wanted, table[~table[HELD_OUT]]) for wanted in templates),
        shards=tuple(_content(table[table["shard"] == shard]) for shard in range(shards)),
        conventions=intake.conventions,
        digest=digest(whole, table["label"].tolist(), table["group"].tolist()),
    )
    return Samples(table, summary, account(folder.name, table, summary, listing, intake), further)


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


def _on_both_sides(table: pd.DataFrame) -> list[str]:
    """The groups that are both in the fixed test set and outside it."""
    tested, others = table[table[HELD_OUT]], table[~table[HELD_OUT]]
    pairs = tested.drop_duplicates("group").merge(others.drop_duplicates("group"), on="group", suffixes=("", "_other"))
    problems = []
    for pair in pairs.itertuples():
        same = pair.patient == pair.patient_other
        who = f"the patient {pair.patient}" if same else f"{pair.patient} and {pair.patient_other} share a picture, and"
        problems.append(
            f"{who} {'is' if same else 'are'} on both sides of `holdout`: {pair.path} is in the test set, and "
            f"{pair.path_other} is not"
        )
    return problems


def _row(listing: Listing, entry: Entry, found: Ingested) -> dict[str, object]:
    names = {"image": entry.image, "label": entry.label, "patient": entry.patient or entry.image, "path": entry.path}
    facts = vars(found.facts) | {"boxes": list(map(list, found.facts.boxes))}
    classes = {task_column(task): entry.targets.get(task) for task in listing.tasks}
    return names | facts | classes | {HAS_PATIENT_ID: bool(entry.patient)}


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
