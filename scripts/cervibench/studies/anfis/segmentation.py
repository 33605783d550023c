"""Step 3: the dark lesion, by threshold and morphology."""

from cervibench.segment.morphology import dark_lesion
from cervibench.stages.sample import Outcome, Sample, segmented


def lesion(sample: Sample, threshold: int, radius: int) -> Outcome:
    return segmented(sample, "dark_lesion", dark_lesion(sample.gray(), threshold, radius))
