"""Step 4: the bright lesion, by threshold and morphology."""

from cervibench.segment.morphology import bright_lesion
from cervibench.stages.sample import Outcome, Sample, segmented


def lesion(sample: Sample, sigma: float, radius: int) -> Outcome:
    return segmented(sample, "bright_lesion", bright_lesion(sample.gray(), sigma, radius))
