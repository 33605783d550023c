"""A figure with its interval."""

from typing import NamedTuple

import numpy as np

from cervibench.arrays import Array


class Estimate(NamedTuple):
    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


def estimate(vector: Array) -> Estimate:
    """The value and its 95% percentile interval, which is undefined if more than a tenth of the resamples are."""
    defined = vector[1:][np.isfinite(vector[1:])]
    if np.isnan(vector[0]) or len(defined) < max(1, 0.9 * len(vector[1:])):
        return Estimate(float(vector[0]))
    return Estimate(float(vector[0]), *np.percentile(defined, [2.5, 97.5]).tolist())
