"""The grey picture aligned to the data set's reference, with the motion that was found."""

from functools import lru_cache
from pathlib import Path

from cervibench.arrays import Array
from cervibench.images import to_gray
from cervibench.preprocess.registration import register
from cervibench.stages.sample import Outcome, Sample
from cervibench.store import read_picture


def compute(sample: Sample, reference: dict[str, str], min_confidence: float) -> Outcome:
    found = register(sample.gray(), _reference(sample.root, **reference), min_confidence)
    values = {name: float(getattr(found, name)) for name in ("angle", "scale", "confidence", "applied")}
    return Outcome({"down": found.shift[0], "right": found.shift[1], **values}, {"registered": found.image})


@lru_cache(maxsize=1)
def _reference(root: Path, image: str, pixels: str) -> Array:
    return to_gray(read_picture(root / "preprocessed" / "original" / f"{image}.png"))
