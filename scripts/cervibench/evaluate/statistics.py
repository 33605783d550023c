"""Comparing methods: Friedman and Nemenyi as Demšar (2006) gives them, and paired bootstrap differences."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from cervibench.arrays import Array

ALPHA = 0.05


class Friedman(NamedTuple):
    """Rank 1 is best. `chi2` has no correction for ties; `f` is Iman and Davenport's form of it."""

    ranks: Array
    blocks: int
    chi2: float
    p: float
    f: float
    p_f: float
    critical_difference: float

    @property
    def verdict(self) -> str:
        if not self.chi2:
            return "no difference"
        return "the methods differ" if self.p_f < ALPHA else "no difference shown"


def friedman(scores: Array) -> Friedman:
    """Test scores [block, method], of which higher is better."""
    n, k = scores.shape
    ranks = stats.rankdata(-np.round(scores, 12), axis=1).mean(axis=0)
    chi2 = float(12 * n / (k * (k + 1)) * ((ranks - (k + 1) / 2) ** 2).sum())
    rest = n * (k - 1) - chi2
    f = (n - 1) * chi2 / rest if rest > 1e-9 else np.inf  # infinite when every block gives the same order
    p, p_f = float(stats.chi2.sf(chi2, k - 1)), float(stats.f.sf(f, k - 1, (k - 1) * (n - 1)))
    return Friedman(ranks, n, chi2, p, f, p_f, float(stats.studentized_range.isf(ALPHA, k, np.inf)) * _unit(n, k))


def nemenyi(test: Friedman) -> Array:
    """The p value of each pair of methods."""
    k = len(test.ranks)
    return stats.studentized_range.sf(np.abs(test.ranks[:, None] - test.ranks) / _unit(test.blocks, k), k, np.inf)


def _unit(n: int, k: int) -> float:
    return (k * (k + 1) / (12 * n)) ** 0.5


def joint_margins(vectors: Array) -> Array:
    """From metric vectors [method, value and resamples]: what to add to and take from each pair's difference.

    The intervals hold for all pairs of methods at once (the bootstrap's max-t), so they allow both for the number of
    comparisons and for the best having been picked on these data.
    """
    noise = vectors[:, 1:][:, np.isfinite(vectors[:, 1:]).all(axis=0)] - vectors[:, :1]
    if noise.shape[1] < max(1, 0.9 * (vectors.shape[1] - 1)):  # as for any interval
        return np.full((len(vectors), len(vectors)), np.nan)
    largest, spreads = np.zeros(noise.shape[1]), []
    for own in noise:
        gaps = noise - own
        spreads.append(np.sqrt((gaps**2).mean(axis=1)))
        largest = np.maximum(largest, (np.abs(gaps) / np.maximum(spreads[-1], 1e-12)[:, None]).max(axis=0))
    return np.quantile(largest, 1 - ALPHA) * np.array(spreads)
