"""The grey picture after associated histogram equalisation."""

from cervibench.preprocess.equalization import ahe
from cervibench.stages.sample import Outcome, Sample


def compute(sample: Sample, window: int) -> Outcome:
    return Outcome(pictures={"ahe": ahe(sample.gray(), window)})
