"""Step 1: the grey picture after associated histogram equalisation."""

from cervibench.preprocess.equalization import ahe
from cervibench.stages.sample import Outcome, Sample


def equalized(sample: Sample, window: int) -> Outcome:
    return Outcome(pictures={"ahe": ahe(sample.gray(), window)})
