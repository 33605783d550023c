"""Step 2: the ridgelet coefficients as a picture, with a row per direction and the coarse bands on the left."""

import numpy as np

from cervibench.preprocess.radon import ridgelet
from cervibench.stages.sample import Outcome, Sample


def coefficients(sample: Sample, prime: int, wavelet: str, wavelet_levels: int) -> Outcome:
    magnitude = np.log1p(np.abs(np.hstack(ridgelet(sample.gray("ahe"), prime, wavelet, wavelet_levels).bands)))
    # One scale for all pictures: white is the most that a projection can hold.
    brightness = np.minimum(magnitude / np.log1p(255 * np.sqrt(prime)), 1)
    return Outcome(pictures={"coefficients": np.rint(255 * brightness).astype(np.uint8)})
