"""Step 2: the nucleus, by threshold and morphology."""

from cervibench.segment.morphology import dark_nucleus
from cervibench.stages.sample import Outcome, Sample, segmented


def nucleus(sample: Sample, radius: int, classes: int) -> Outcome:
    return segmented(sample, "nucleus", dark_nucleus(sample.gray("denoised"), radius, classes))
