"""Statistics that reduce a map or a band of coefficients to a few numbers."""

import numpy as np

from cervibench.arrays import Array

STATISTICS = ("mean", "std", "skewness", "kurtosis")


def summarize(values: Array) -> Array:
    """Mean, standard deviation, skewness and excess kurtosis. The last two are 0 for constant values."""
    centred = values.astype(np.float32).ravel()
    mean = centred.mean()
    centred -= mean
    squared = centred * centred
    variance = float(squared.mean())
    if variance < 1e-9:
        return np.array([mean, 0, 0, 0], np.float64)
    third, fourth = float(squared @ centred) / centred.size, float(squared @ squared) / centred.size
    return np.array([mean, variance**0.5, third / variance**1.5, fourth / variance**2 - 3], np.float64)


def band_statistics(bands: list[Array], angles: Array, directions: int = 4) -> Array:
    """log(1 + x) of the mean magnitude and of the standard deviation, per ridgelet band and group of directions."""
    group = np.rint(angles * directions / 180).astype(int) % directions
    parts = [band[group == index] for band in bands for index in range(directions)]
    return np.log1p([(np.abs(part).mean(), part.std()) if part.size else (0, 0) for part in parts]).ravel()
