"""The square that ResNet-50 sees: the centre of a photograph, or all of a cell."""

from cervibench.images import centre_square, resize
from cervibench.stages.sample import Outcome, Sample


def compute(sample: Sample, side: int, crop: bool) -> Outcome:
    rgb = sample.picture("original")
    return Outcome(pictures={"square": centre_square(rgb, side) if crop else resize(rgb, side, side)})
