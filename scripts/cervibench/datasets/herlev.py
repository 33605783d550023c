"""The Herlev Pap-smear cells (Jantzen, Norup, Dounias and Bjerregaard, 2005)."""

from itertools import pairwise
from pathlib import Path

from cervibench.datasets.listing import Entry, Listing

NORMAL = ["normal_superficiel", "normal_intermediate", "normal_columnar"]
ABNORMAL = ["light_dysplastic", "moderate_dysplastic", "severe_dysplastic", "carcinoma_in_situ"]
NEW_DAY = 6 * 3600


def read(root: Path) -> Listing:
    """No patient ids are published. An id reads A-B-NNN; we take A as the group, and as a time in seconds."""
    listing = Listing(
        tasks={"binary": ["normal", "abnormal"], "grade": NORMAL + ABNORMAL, "cis_vs_light": ABNORMAL[::3]},
        screening=["binary", "cis_vs_light"],
        study_tasks={"glcm": "cis_vs_light"},
        own_data_of=["glcm"],
        marks=["groups inferred from file names"],
    )
    paths = sorted(root.glob("*/*.BMP"))
    times = sorted({int(path.name.split("-")[0]) for path in paths})
    starts = [later for earlier, later in pairwise(times) if later - earlier > NEW_DAY]
    for path in paths:
        label, time = path.parent.name, path.name.split("-")[0]
        targets = {"binary": "normal" if label in NORMAL else "abnormal", "grade": label}
        if label in listing.tasks["cis_vs_light"]:
            targets["cis_vs_light"] = label
        known = {"day": str(1 + sum(int(time) >= start for start in starts))}
        mask = str(path.with_name(f"{path.stem}-d.bmp"))
        listing.entries.append(Entry(str(path), label, time, "", "", mask, "herlev", targets=targets, known=known))
    return listing
