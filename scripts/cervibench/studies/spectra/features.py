"""The five texture spectra."""

import numpy as np

from cervibench.arrays import Array
from cervibench.features.spectra import all_spectra, window_coverage
from cervibench.images import resize
from cervibench.stages.sample import Outcome, Sample

Size = tuple[int, int] | None


def of_whole_picture(sample: Sample, size: Size, threshold: int) -> Outcome:
    return Outcome(all_spectra(_gray(sample, size), threshold))


def of_sub_images(
    sample: Sample, size: Size, threshold: int, sub_images: int, sub_image_side: int, seed: int
) -> Outcome:
    """Averaged over random sub-images, which are drawn twice: to learn a picture, and to recognise it."""
    gray = _gray(sample, size)
    rng = np.random.default_rng([seed, int(sample.facts.pixels, 16)])
    first = all_spectra(gray, threshold, window_coverage(gray.shape, sub_image_side, sub_images, rng))
    second = all_spectra(gray, threshold, window_coverage(gray.shape, sub_image_side, sub_images, rng))
    return Outcome(first | {f"{name}_again": spectrum for name, spectrum in second.items()})


def _gray(sample: Sample, size: Size) -> Array:
    return resize(sample.gray(), *size) if size else sample.gray()
