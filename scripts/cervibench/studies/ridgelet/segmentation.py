"""Step 4: the lesion, by threshold and morphology."""

from cervibench.segment.morphology import closed, opened_region, thresholded
from cervibench.stages.sample import Outcome, Sample, segmented


def lesion(sample: Sample, sigma: float, bright: bool, morphology: str, radius: int) -> Outcome:
    binary = thresholded(sample.gray(), sigma, bright)
    mask = opened_region(binary, radius) if morphology == "opening" else closed(binary, radius)
    return segmented(sample, "bright_lesion", mask)
