"""Folds that keep groups apart, hold every class that they can, and differ from seed to seed."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from cervibench.evaluate.protocols import repeated_folds
from cervibench.models.splits import group_folds


@given(st.integers(0, 1000), st.integers(2, 5))
def test_no_group_is_split_and_seeds_differ(seed, folds):
    rng = np.random.default_rng(seed)
    groups = rng.integers(0, 40, 150)
    strata = rng.integers(0, 3, 40)[groups]
    fold = group_folds(strata, groups, folds, seed)
    assert set(fold) == set(range(folds)) and pd.Series(fold).groupby(groups).nunique().max() == 1
    assert adjusted_rand_score(fold, group_folds(strata, groups, folds, seed + 1)) < 1


@given(st.integers(0, 1000))
def test_no_other_assignment_leaves_fewer_folds_without_a_class(seed):
    rng = np.random.default_rng(seed)
    groups = np.repeat(np.arange(6), rng.integers(1, 9, 6))
    labels = np.where(rng.random(len(groups)) < 0.25, rng.integers(0, 3, len(groups)), rng.integers(0, 3, 6)[groups])

    def places(fold):
        return len(set(zip(fold, labels)))

    most = max(places(np.array(choice)[groups]) for choice in product(range(3), repeat=6))
    assert places(group_folds(labels, groups, 3, seed)) == most


@pytest.mark.parametrize("count", [12, 40])
def test_groups_of_very_different_sizes_give_other_folds_on_each_seed_and_repeat(count):
    """As Herlev's days do. Dealing strictly by size would give one split every time."""
    groups = np.repeat(np.arange(count), np.geomspace(2, 150, count).astype(int))
    labels = (groups % 2)[:, None]
    drawn = np.concatenate([repeated_folds(labels, groups, folds=5, repeats=3, seed=seed) for seed in range(4)])
    assert max(adjusted_rand_score(*pair) for pair in combinations(drawn, 2)) < 1
    assert all(len(set(zip(fold, labels[:, 0]))) == 10 for fold in drawn)
