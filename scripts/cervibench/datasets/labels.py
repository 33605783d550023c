"""From labels as they are written to the tasks `binary` and `grade`. No label counts as healthy by accident."""

import difflib
import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from cervibench.datasets.listing import Listing
from cervibench.datasets.spelling import EMPTY, UNSURE, label_key, lookalikes, plain, spellings
from cervibench.settings import Label

# These can be classes, but not healthy ones unless `negative` says so.
NO_FINDING = re.compile(r"inadequate|unsatisfactory|inconclusive|indeterminate|not (done|known|available)|excluded?")
CODES_FOR_MISSING = ("none", "-1", "-9", "-99", "-999", "9", "99", "999")  # unless no other label is healthy
NEGATION = re.compile(r"\b(no|not|non|without|negative|free|less|below)\b|^<(?!\w+>)")
NUMERAL = re.compile(r"\d+|\b[ivx]+\b|(?<=cin)i+\b")
# YAML reads these words as booleans.
BOOLEANS = {True: ("true", "yes", "on"), False: ("false", "no", "off")}


def label_tasks(listing: Listing, positive: Sequence[Label] | None, negative: Sequence[Label] | None = None) -> None:
    """Unify the spellings, then set the task `binary` from `positive` and the task `grade` from the labels."""
    written = [entry.label for entry in listing.entries]
    ill, well = (as_texts(listed or (), written) for listed in (positive, negative))
    labels = spellings(written, label_key, [*well, *ill])
    for entry in listing.entries:
        entry.label = labels[entry.label]

    classes = sorted(set(labels.values()) - {""}, key=plain)
    diseased, healthy = (_among(classes, listed) for listed in (ill, well))
    if listing.entries and not negative and (unknown := set(map(label_key, ill)) - set(map(label_key, classes))):
        advice = "If that is right, name the others in `negative`"
        listing.problems.append(f"`positive` names {sorted(unknown)}, but the labels are {classes}. {advice}")
    if both := set(diseased) & set(healthy):
        listing.problems.append(f"`positive` and `negative` both name {min(both)}")
    _refuse_doubtful(listing, diseased, healthy if negative else None)

    if ill:
        two = sorted(classes, key=diseased.__contains__) if len(classes) == 2 else ["negative", "positive"]
        listing.tasks["binary"] = two if 0 < len(diseased) < len(classes) else ["negative", "positive"]
        listing.screening.append("binary")
    if len(classes) > 2 or not ill:
        listing.tasks["grade"] = classes
    for entry in listing.entries:
        for task, names in listing.tasks.items():
            entry.targets[task] = entry.label if task == "grade" else names[entry.label in diseased]


def doubtful_labels(labels: Iterable[str], diseased: Sequence[str]) -> dict[str, str]:
    """Those that cannot be taken as they stand, each with the reason."""
    counts = Counter(filter(None, labels))
    others = [label for label in counts if label not in diseased]
    doubts = {}
    for label in others:
        key = label_key(label)
        may_be_missing = UNSURE.fullmatch(key) or NO_FINDING.fullmatch(key)
        is_code = key in CODES_FOR_MISSING and len(others) > 1 and not (key == "9" and "8" in counts)
        if EMPTY.fullmatch(key) or (diseased and (may_be_missing or is_code)):
            doubts[label] = "may mean that there is no label"
        if not label.isprintable():
            doubts[label] = "holds a control character"
        for ill in diseased if len(others) > 1 else ():
            if _may_be_meant(key, label_key(ill), rare=counts[label] < counts[ill] / 2):
                doubts[label] = f"may be meant as {ill}"

    for usual, label in lookalikes(sorted(counts, key=lambda label: (label not in diseased, -counts[label]))):
        if label not in diseased:
            doubts[label] = f"may be meant as {usual}"
    return doubts


def _refuse_doubtful(listing: Listing, diseased: list[str], healthy: list[str] | None) -> None:
    labels = [entry.label for entry in listing.entries if entry.label]
    others = sorted(set(labels) - set(diseased), key=plain)
    if healthy is None:
        doubts = doubtful_labels(labels, diseased)
    else:
        doubts = {label: "is in neither `positive` nor `negative`" for label in others if label not in healthy}

    for label, doubt in doubts.items():
        places = [entry.where or entry.path for entry in listing.entries if entry.label == label]
        more = f" (and {len(places) - 1} more)" if len(places) > 1 else ""
        setting = f"negative: {json.dumps(others, ensure_ascii=False)}"
        way_out = f"; if it is a healthy class, set `{setting}`" if diseased else ""
        listing.problems.append(f"{places[0]}{more}: the label {label} {doubt}. Mend or remove it{way_out}")


def _may_be_meant(key: str, ill: str, rare: bool) -> bool:
    """`high grade` and `hihg` may be `high`. `not high` is not, nor is `CIN1` meant as `CIN2` or `LSIL` as `HSIL`."""
    if {key[-1], ill[-1]} == {"+", "-"}:
        return False
    if NUMERAL.findall(key) != NUMERAL.findall(ill) and NUMERAL.search(ill):
        return False
    if re.search(rf"(?<![^\W_]){re.escape(ill)}(?![^\W_])", key) and not ill[0].isdigit():
        return not NEGATION.search(key.replace("_", " "))
    return rare and len(ill) > 3 and key[0] == ill[0] and difflib.SequenceMatcher(None, key, ill).ratio() >= 0.75


def as_texts(listed: Iterable[Label], written: Iterable[str]) -> list[str]:
    """A setting's values, with a boolean spelt as it is among the `written` ones."""
    present = {label_key(text): text for text in set(written)}
    texts = []
    for label in listed:
        words = BOOLEANS[label] if isinstance(label, bool) else ()
        texts += [present[word] for word in words if word in present] or [str(label)]
    return texts


def _among(classes: Iterable[str], listed: Iterable[str]) -> list[str]:
    keys = set(map(label_key, listed))
    return [label for label in classes if label_key(label) in keys]
