"""Step 1: the grey picture after associated histogram equalisation, or after what another reading puts in its place."""

import cv2

from cervibench.arrays import Array
from cervibench.preprocess.equalization import ahe
from cervibench.stages.sample import Outcome, Sample


def equalized(sample: Sample, enhancement: str, window: int) -> Outcome:
    return Outcome(pictures={"ahe": enhance(sample.gray(), enhancement, window)})


def enhance(gray: Array, enhancement: str, window: int) -> Array:
    if enhancement == "ahe":
        return ahe(gray, window)
    return cv2.equalizeHist(gray) if enhancement == "global" else gray
