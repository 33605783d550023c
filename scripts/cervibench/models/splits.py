"""Stratified folds."""

import warnings

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from cervibench.arrays import Array


def group_folds(strata: Array, groups: Array, folds: int, seed: int) -> Array:
    """Each row's test fold. No group is split, and each stratum is spread as evenly as that allows."""
    names, codes = np.unique(groups, return_inverse=True)
    # The splitter breaks ties by group number, so the numbers are shuffled.
    shuffled = np.random.default_rng(seed).permutation(len(names))[codes]
    if np.unique(strata, return_counts=True)[1].max() < folds:
        return shuffled % folds
    alone = len(names) == len(groups)
    splitter = StratifiedKFold(folds, shuffle=True, random_state=seed) if alone else StratifiedGroupKFold(folds)
    assigned = np.empty(len(groups), np.int64)
    with warnings.catch_warnings(action="ignore"):  # about strata with fewer rows than folds, which are allowed
        for fold, (_, test) in enumerate(splitter.split(strata, strata, shuffled)):
            assigned[test] = fold
    return assigned
