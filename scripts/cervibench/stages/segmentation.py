"""A paper's segmentation: its mask, its overlay and its measurements."""

from typing import Any

import numpy as np

from cervibench.segment import morphology
from cervibench.segment.regions import measure, overlay
from cervibench.stages.sample import Outcome, Sample


def compute(sample: Sample, function: str, source: str, name: str, **settings: Any) -> Outcome:
    mask = getattr(morphology, function)(sample.gray(source), **settings)
    pictures = {name: mask * np.uint8(255), f"{name}_overlay": overlay(sample.picture("original"), mask)}
    return Outcome({key: float(value) for key, value in measure(mask).items()}, pictures)
