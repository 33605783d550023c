"""What the check of a data set found."""

from collections.abc import Sequence

import pandas as pd

from cervibench.datasets.account import class_balance
from cervibench.datasets.dataset import Dataset
from cervibench.datasets.overlap import Overlap
from cervibench.figures.page import PageWriter


def data_checks(data: Dataset, overlaps: Sequence[Overlap], page: PageWriter) -> None:
    samples, summary = data.samples.set_index("image"), data.summary
    page.table("balance", class_balance(data.samples, summary), "Class balance.")

    pairs = [
        (one, other, *samples["patient"][[one, other]], *samples["label"][[one, other]])
        for one, other in summary.copies
    ]
    copies = pd.DataFrame(pairs, columns=["image", "copy", "patient", "copy's patient", "label", "copy's label"])
    counts = {
        "pairs of images that are copies, exact or changed": len(copies),
        "of those, under different patients": (copies["patient"] != copies["copy's patient"]).sum(),
        "of those, with conflicting labels": (copies["label"] != copies["copy's label"]).sum(),
        "groups that join several patients": (samples.groupby("group")["patient"].nunique() > 1).sum(),
        "groups with more than one label": (samples.groupby("group")["label"].nunique() > 1).sum(),
        "images left out as unreadable": len(summary.excluded),
    }
    page.table("checks", pd.DataFrame(counts.items(), columns=["check", "count"]), "Copies and conflicts.")
    if len(copies) and not page.anonymous:
        page.table("copies", copies, "Copies of a picture. Their patients are kept in one group.", folded=True)
    shared = [(image, overlap.train, other) for overlap in overlaps for image, other in overlap.copies]
    if shared and not page.anonymous:
        caption = "Pictures that are also in a training set. Their patients are left out of that test."
        page.table("overlap", pd.DataFrame(shared, columns=["image", "training set", "its image"]), caption)
    if summary.excluded and not page.anonymous:
        page.table("excluded", pd.DataFrame({"image and reason": summary.excluded}), "Images left out as unreadable.")
