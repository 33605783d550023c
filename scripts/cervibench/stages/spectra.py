"""The five texture spectra of the whole picture."""

from cervibench.features.spectra import all_spectra
from cervibench.images import resize
from cervibench.stages.sample import Outcome, Sample


def compute(sample: Sample, size: tuple[int, int] | None, threshold: int) -> Outcome:
    gray = sample.gray()
    return Outcome(all_spectra(resize(gray, *size) if size else gray, threshold))
