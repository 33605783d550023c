"""Step 3: eight GLCM features of the region about the nucleus."""

from cervibench.features.cooccurrence import glcm
from cervibench.segment.regions import centred_region
from cervibench.stages.sample import Outcome, Sample


def texture(sample: Sample, region: int, levels: int, angle: int) -> Outcome:
    crop = centred_region(sample.gray("denoised"), sample.picture("nucleus") > 0, region)
    return Outcome(glcm(crop, levels, angle, symmetric=False))
