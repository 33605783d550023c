"""What the check of a data set found."""

import pandas as pd

from cervibench.datasets.dataset import Dataset
from cervibench.report.folio import Folio


def data_checks(data: Dataset, folio: Folio) -> None:
    samples, plan = data.samples.set_index("image"), data.plan
    balance = [
        (task, name, len(rows), rows["patient"].nunique(), rows["group"].nunique())
        for task in plan["tasks"]
        for name, rows in samples.groupby(f"task_{task}")
    ]
    folio.table(
        "balance", pd.DataFrame(balance, columns=["task", "class", "images", "patients", "groups"]), "Class balance."
    )
    pairs = [
        (one, other, *samples["patient"][[one, other]], *samples["label"][[one, other]])
        for one, other in plan["copies"]
    ]
    copies = pd.DataFrame(pairs, columns=["image", "copy", "patient", "copy's patient", "label", "copy's label"])
    counts = {
        "pairs of images that are copies, exact or resized or re-saved": len(copies),
        "of those, under different patients": (copies["patient"] != copies["copy's patient"]).sum(),
        "of those, with conflicting labels": (copies["label"] != copies["copy's label"]).sum(),
        "groups that join several patients": (samples.groupby("group")["patient"].nunique() > 1).sum(),
        "groups with more than one label": (samples.groupby("group")["label"].nunique() > 1).sum(),
        "images left out as unreadable": len(plan["excluded"]),
    }
    folio.table("checks", pd.DataFrame(counts.items(), columns=["check", "count"]), "Copies and conflicts.")
    if len(copies) and not folio.anonymous:
        folio.table("copies", copies, "Copies of a picture. Their patients are kept in one group.", folded=True)
    if plan["excluded"] and not folio.anonymous:
        folio.table("excluded", pd.DataFrame({"image and reason": plan["excluded"]}), "Images left out as unreadable.")
