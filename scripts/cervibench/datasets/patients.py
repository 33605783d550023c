"""One id for each patient. Two ids for one patient would put her on both sides of a split."""

import re

from cervibench.datasets.listing import Listing
from cervibench.datasets.spelling import id_key, is_gap, lookalikes, spellings

MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
DESTROYED = re.compile(rf"\d([.,]\d+)?[Ee]\+\d+|\d\d?-{MONTH}|{MONTH}-\d\d|#{{3,}}")
NOBODY = ("none", "-1", "anonymous", "anonymized", "anonymised")


def unify_patients(listing: Listing) -> None:
    """Give each patient's entries one spelling, and add a problem for each id that cannot be trusted."""
    named = [(entry, entry.patient) for entry in listing.entries if entry.patient]
    ids = spellings((written for _, written in named), id_key)
    places: dict[str, str] = {}
    for entry, written in named:
        entry.patient = ids[written]
        places.setdefault(ids[written], entry.where or entry.path)

    for patient, place in places.items():
        key = id_key(patient)
        if DESTROYED.fullmatch(patient):
            listing.problems.append(
                f"{place}: a spreadsheet has turned the patient's id into {patient}; restore it, in a column of text"
            )
        elif is_gap(key) or key in NOBODY:
            listing.problems.append(f"{place}: the patient {patient} means that the id is missing")

    for one, other in lookalikes(places):
        listing.problems.append(
            f"{places[other]}: the patient {other} may be {one} of {places[one]}; spell them alike, or clearly apart"
        )
