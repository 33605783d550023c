"""The five texture spectra averaged over random sub-images, drawn twice: to learn a picture, and to recognise it."""

import numpy as np

from cervibench.features.spectra import all_spectra, window_coverage
from cervibench.images import resize
from cervibench.stages.sample import Outcome, Sample


def compute(
    sample: Sample, size: tuple[int, int] | None, threshold: int, sub_images: int, sub_image_side: int, seed: int
) -> Outcome:
    gray = resize(sample.gray(), *size) if size else sample.gray()
    rng = np.random.default_rng([seed, int(sample.row["pixels"], 16)])
    first, second = (
        all_spectra(gray, threshold, window_coverage(gray.shape, sub_image_side, sub_images, rng)) for _ in range(2)
    )
    return Outcome(first | {f"{name}_again": spectrum for name, spectrum in second.items()})
