"""Which of a sheet's columns holds what."""

import difflib
import json
import re
from collections.abc import Mapping, Sequence

from cervibench.datasets.spelling import plain
from cervibench.picture_files import SUFFIXES

Rows = Sequence[Mapping[str, str]]
BOX = ("x", "y", "width", "height")
ROLES = ("image", "label", "patient", "mask", *BOX)

ID = "(id|ids|no|nr|num|number|code|name|key|uid|identifier)"
FILE = "(file|filename|filepath|path|name|id|url)"
# For headings without their spaces and punctuation. The likeliest come first.
PATIENT = "(patient|patientin|patiente|paciente|paziente|pat|pt|subject|subj|participant|person|woman)"
PATIENTS_ID = rf"(patient|subject|participant)(.*{ID}$|s?(id|number|code))"
USUAL = {
    "image": [rf"(image|img|picture|photo|file|cell)s?{FILE}*", rf"{FILE}+"],
    "label": [
        r"(class|label|target)(name|id)?",
        r"dx|histo\w*|\w*(label|class|diagnos)\w*",
        r"category|grade|outcome|result|finding|truth|groundtruth",
    ],
    "patient": [
        rf"{ID}?{PATIENT}s?{ID}?",
        rf"mrn|pid|{ID}?cases?{ID}?|(study|record|hospital|medicalrecord){ID}",
        rf"(slide|specimen|smear){ID}?",
    ],
    "mask": [r"\w*(mask|segmentation)\w*", rf"(seg|gt|roi|annotation|groundtruth|label|outline){FILE}*"],
}


def likely_heading(role: str, headings: Sequence[str], rows: Rows) -> str | None:
    """Of the `headings`, the one that most likely holds the image, label, patient or mask."""
    squeezed = {heading: re.sub(r"[\W_]", "", heading) for heading in headings}
    named = [heading for pattern in USUAL[role] for heading in headings if re.fullmatch(pattern, squeezed[heading])]
    of_files = [heading for heading in headings if any(row[heading].lower().endswith(SUFFIXES) for row in rows)]

    if role == "image":
        pictures = [heading for heading in of_files if not re.fullmatch(USUAL["mask"][0], squeezed[heading])]
        found = [heading for heading in named if heading in pictures] or pictures or named
    elif role == "mask":
        found = [
            heading for heading in named if heading in of_files or re.fullmatch(rf"masks?{FILE}+", squeezed[heading])
        ]
    elif role == "patient":
        misspelt = difflib.get_close_matches(role, headings, 1, 0.8)
        with_an_id = [heading for heading in headings if re.search(PATIENTS_ID, squeezed[heading])]
        plainly = [heading for heading in headings if re.fullmatch(USUAL[role][0], squeezed[heading])]
        repeating = ["id"] if "id" in headings and _spans_images(rows, "id") else []
        likeliest_first = plainly + with_an_id + misspelt + named + repeating
        found = [heading for heading in likeliest_first if heading not in of_files]
    else:
        found = [heading for heading in named if heading not in of_files]
    return next(iter(found), None)


def likely_columns(headings: Sequence[str], rows: Rows, chosen: Mapping[str, str | None]) -> dict[str, str]:
    """A heading for each role that is neither `chosen` nor under its own name, where one is likely."""
    taken = {*ROLES, *chosen.values()}
    likely: dict[str, str] = {}
    for role in ("image", "mask", "patient", "label"):
        free = [heading for heading in headings if heading not in taken and heading not in likely.values()]
        if role not in chosen and role not in headings and (heading := likely_heading(role, free, rows)):
            likely[role] = heading
    return likely


def columns_in_use(headings: Sequence[str], chosen: Mapping[str, str | None]) -> dict[str, str]:
    """Each role's heading. Without `x` and `y`, a `width` and a `height` are the picture's and not a box's."""
    own_names = {role: role for role in ROLES if role in headings and role not in chosen.values()}
    used = {role: plain(heading) for role, heading in {**own_names, **chosen}.items() if heading}
    has_boxes = {"x", "y"} <= used.keys() or chosen.keys() & set(BOX)
    return {role: heading for role, heading in used.items() if has_boxes or role not in BOX}


def as_setting(columns: Mapping[str, str | None]) -> str:
    pairs = (f"{role}: {json.dumps(heading, ensure_ascii=False)}" for role, heading in columns.items())
    return f"columns: {{{', '.join(pairs)}}}"


def _spans_images(rows: Rows, heading: str) -> bool:
    """Whether one of a column's values stands beside several pictures."""
    pictures = {next((cell for cell in row.values() if cell.lower().endswith(SUFFIXES)), row[heading]) for row in rows}
    return len({row[heading] for row in rows}) < len(pictures)
