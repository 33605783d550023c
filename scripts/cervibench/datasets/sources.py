"""From a data set's settings to its listing."""

from pathlib import Path

from cervibench.datasets import annocerv, coco, folders, herlev, iarc, sheet
from cervibench.datasets.listing import Listing, label_tasks, name_images
from cervibench.errors import InputError
from cervibench.plan.code import digest, file_state
from cervibench.plan.settings import Settings

READERS = {"herlev": herlev.read, "annocerv": annocerv.read, "iarc": iarc.read}
SYNTHETIC = "synthetic phantoms, not real images"


def list_source(source: Settings) -> Listing:
    """Never raises for bad input: all that is wrong is in the listing's `problems`."""
    kind, root = source["kind"], Path(source["root"])
    listing = Listing()
    try:
        if kind in READERS:
            listing = READERS[kind](root)
        elif kind == "phantoms":
            listing = sheet.read(root / "samples.csv")
            listing.marks.append(SYNTHETIC)
            label_tasks(listing, ["moderate", "severe"])
        else:
            listing = sheet.read(root) if kind == "samples" else folders.read(root, source.get("patient_pattern"))
            label_tasks(listing, source.get("positive"))
        name_images(listing.entries, root.parent if kind == "samples" else root)
        if "coco" in source:
            coco.annotate(listing, Path(source["coco"]))
    except InputError as error:
        listing.problems.append(str(error))
    if not listing.entries and not listing.problems:
        listing.problems.append(f"{root}: no pictures were found")
    if "note" in source:
        listing.marks.append(source["note"])
    listing.entries.sort(key=lambda entry: entry.image)
    return listing


def fingerprint(source: Settings) -> str:
    """Changes when the listing or any file in it does."""
    listing = list_source(source)
    entries = [
        (vars(entry), file_state(entry.path), entry.mask and file_state(entry.mask)) for entry in listing.entries
    ]
    return digest(vars(listing) | {"entries": entries})
