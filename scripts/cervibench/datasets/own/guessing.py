"""What `cervibench init --from` makes of data that has no settings yet. The user confirms every guess."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from cervibench.datasets.labels import doubtful_labels
from cervibench.datasets.listing import Entry
from cervibench.datasets.spelling import label_key, spellings
from cervibench.decoding import decode
from cervibench.errors import InputError
from cervibench.specs import Modality

HEALTHY = re.compile(
    r"0|false|no|n|neg\w*|\W*(not|non|no)\b.*|non(cancer|malig|dyspl)\w*|normal.*|healthy|benign.*|nilm|control"
    r"|low( grade)?|.*\b(superficial|intermediate|parabasal|metaplastic)\b.*"
)
DISEASED = re.compile(
    r"1|true|yes|y|pos\w*|abnormal.*|high.*|moderate|severe|diseased?|malignant|[lh]sil.*|cin ?(\d|i+)\W*|scc|ais|asc.*"
    r"|.*(cancer|carcinoma|dysplas|dyskerat|koilocyt|lesion).*"
)
# From the likeliest: a folder for each patient in the class's folder, with folders for visits or without; or a name
# such as p017_left.
PATIENT_PATTERNS = (r"([^/]+)/[^/]+/[^/]+$", r"([^/]+)/[^/]+$", r"(?:^|/)([^/]*?\d+)[^/\d][^/]*\.[^/.]+$")
FEWEST_PATIENTS, LOOKED_AT = 4, 20


def guess_classes(entries: Sequence[Entry]) -> tuple[list[str], list[str], list[str]]:
    """The labels that name a disease, those that name health, and the rest."""
    labels = spellings((entry.label for entry in entries if entry.label), label_key)
    words = {label: re.sub(r"[_-]", " ", label_key(label)) for label in sorted(set(labels.values()))}
    healthy = [label for label, text in words.items() if HEALTHY.fullmatch(text)]
    diseased = [label for label, text in words.items() if DISEASED.fullmatch(text) and label not in healthy]
    if "1" in words.values() and "0" not in words.values():  # beside 2, it is as likely to be the healthy one
        diseased = [label for label in diseased if words[label] != "1"]
    rest = [label for label in words if label not in healthy + diseased]
    if len(words) == 2 and len(rest) == 1 and not doubtful_labels(words, diseased or rest):
        return diseased or rest, healthy or rest, []
    return diseased, healthy, rest


def guess_patient_pattern(entries: Sequence[Entry], root: Path) -> str | None:
    """One that finds several patients, some with more than one image."""
    paths = [Path(entry.path).relative_to(root).as_posix() for entry in entries]
    labels = {entry.label for entry in entries}
    for pattern in PATIENT_PATTERNS:
        counts = Counter(found and found[1] for found in (re.search(pattern, path) for path in paths))
        if FEWEST_PATIENTS <= len(counts) < len(paths) and not counts.keys() & {None, *labels}:
            return pattern
    return None


def guess_modality(entries: Sequence[Entry]) -> Modality:
    """A cervix is red. Stained cells on their slide are blue, green or pale."""
    redness = []
    for entry in entries[:: max(1, len(entries) // LOOKED_AT)]:
        with suppress(InputError):
            red, green, blue = decode(entry.path, 64).rgb.mean(axis=(0, 1))
            redness.append((red - (green + blue) / 2) / (red + 1))
    return "cytology" if redness and np.median(redness) < 0.12 else "colposcopy"
