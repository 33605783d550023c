"""Step 3: eight GLCM features of the region of interest."""

from cervibench.features.cooccurrence import glcm
from cervibench.images import resize
from cervibench.segment.regions import centred_window
from cervibench.stages.sample import Outcome, Sample


def texture(sample: Sample, region: int, region_from: str, levels: int, angle: int) -> Outcome:
    gray, nucleus = sample.gray("denoised"), sample.picture("nucleus") > 0
    square = gray[centred_window(nucleus, region)] if region_from == "crop" else resize(gray * nucleus, region, region)
    return Outcome(glcm(square, levels, angle, symmetric=False))
