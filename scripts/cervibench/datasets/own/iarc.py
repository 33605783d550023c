"""The IARC colposcopy image bank, as it is delivered."""

import re
from pathlib import Path

from cervibench.datasets.grid import read_rows
from cervibench.datasets.listing import Entry, Listing
from cervibench.datasets.selection import select_entries
from cervibench.datasets.source import Source
from cervibench.datasets.spelling import plain
from cervibench.datasets.walking import pictures_under

IMAGES_WORKBOOK = "Cases - Images.xlsx"
LESION = re.compile(r"\b[lh]sil|\bcin\s*\d|carcinoma|cancer|\bais\b")


class Iarc(Source):
    kind = "iarc"

    def read(self) -> Listing:
        listing = _read(self.folder)
        select_entries(listing, self.where)
        return listing


def _read(root: Path) -> Listing:
    """The photographs after acetic acid, with the tasks `zone` (transformation zone type) and `binary`."""
    listing = Listing(
        tasks={"binary": ["normal", "abnormal"], "zone": ["Type 1", "Type 2", "Type 3"]},
        screening=["binary"],
    )
    columns = ("case number", "transformation zone", "provisional diagnosis", "histopathology")
    facts_of_cases = read_rows(root / "Cases Meta data.xlsx", columns, optional=("swedefinal",))
    cases = {_case(row["case number"]): row for _, row in facts_of_cases}
    files = {(_case(path.parent.name), plain(path.name)): path for path in pictures_under(root)}
    sheet = root / IMAGES_WORKBOOK
    missing = unlabelled = 0
    for number, row in read_rows(sheet, ("case number", "file", "type")):
        case, where = _case(row["case number"]), f"{sheet}, row {number}"
        if plain(row["type"]) != "after acetic acid":
            continue
        if case not in cases:
            listing.problems.append(f"{where}: case {row['case number']} is not in Cases Meta data.xlsx")
        elif path := files.pop((case, plain(row["file"])), None):
            facts = cases[case]
            found = {"binary": _finding(facts), "zone": plain(facts["transformation zone"]).capitalize()}
            targets = {task: name for task, name in found.items() if name in listing.tasks[task]}
            unlabelled += len(targets) < len(found)
            known = facts | {"swede": facts.get("swedefinal", "").replace("99", "")}
            listing.entries.append(Entry(str(path), found["binary"], case, where, targets=targets, known=known))
        else:
            missing += 1
    listing.left_out += [(str(path), "not listed as after acetic acid") for path in files.values()]
    listing.remarks += [
        f"{missing} listed photographs are not in the delivery.",
        f"{unlabelled} photographs lack a zone type or a finding, and are left out of that task.",
    ]
    return listing


def _case(text: str) -> str:
    return re.sub(r"\D", "", text).lstrip("0")


def _finding(facts: dict[str, str]) -> str:
    """Abnormal is LSIL or worse: by histopathology where that names a lesion or says normal, else by colposcopy."""
    for column in ("histopathology", "provisional diagnosis"):
        text = plain(facts[column])
        if LESION.search(text):
            return "abnormal"
        if re.search(r"\bnormal", text):
            return "normal"
    return "unknown"
