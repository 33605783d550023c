"""What the check of a data set found."""

import pandas as pd

from cervibench.datasets.account import class_balance
from cervibench.figures.page import PageWriter
from cervibench.figures.table import from_frame
from cervibench.report.characteristics import characteristics, for_readers
from cervibench.report.evidence import Evidence
from cervibench.wording import plural


def remarks(evidence: Evidence) -> list[str]:
    """On what was left out, or could not be run."""
    found = [*evidence.data.summary.remarks, *evidence.data.summary.skipped]
    for transfer, overlap in zip(evidence.transfers, evidence.overlaps):
        found += [*overlap.remarks(), *transfer.skipped]
    return found


def data_checks(evidence: Evidence, page: PageWriter) -> None:
    data, overlaps = evidence.data, evidence.overlaps
    samples, summary = data.samples.set_index("image"), data.summary
    for remark in remarks(evidence):
        page.paragraph(remark)

    patients = characteristics(data, page.anonymous)
    table, how = for_readers(patients, evidence.unit)
    page.table("patients", patients, f"The {plural(evidence.unit)}. {how}", shown=table)

    balance = class_balance(data.samples, summary)
    tasks = {task.name: evidence.names.task(data, task) for task in summary.all_tasks}
    shown = balance.assign(task=balance["task"].map(tasks)).rename(columns={"groups": "with copies joined"})
    shown = (
        shown.drop(columns="patients")
        if evidence.unit == "image"
        else shown.rename(columns={"patients": plural(evidence.unit)})
    )
    page.table("balance", balance, "Class balance.", shown=from_frame(shown, keys=2))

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
