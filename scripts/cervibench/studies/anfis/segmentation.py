"""Step 3: the dark lesion, by threshold and morphology."""

from cervibench.segment.morphology import dark_lesion, largest_inner_component
from cervibench.stages.sample import Outcome, Sample, segmented


def lesion(sample: Sample, threshold: int, radius: int, lesion: str) -> Outcome:
    dark = dark_lesion(sample.gray(), threshold, radius)
    return segmented(sample, "dark_lesion", largest_inner_component(dark) if lesion == "inner" else dark)
