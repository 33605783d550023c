"""Step 1: the grey picture after wavelet denoising."""

from cervibench.preprocess.wavelet import denoise
from cervibench.stages.sample import Outcome, Sample


def denoised(sample: Sample, wavelet: str, wavelet_levels: int) -> Outcome:
    return Outcome(pictures={"denoised": denoise(sample.gray(), wavelet, wavelet_levels)})
