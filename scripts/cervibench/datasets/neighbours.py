"""Which pictures have landmarks that look alike, in n log n time."""

from collections.abc import Iterator

import numpy as np

from cervibench.arrays import Array
from cervibench.datasets.signature import LANDMARKS

TREES, LEAF = 3, 512
CANDIDATES = 3  # for each picture
RUNNER_UP = 8  # its rank among the neighbours
LEAST_VOTE = 0.01  # so that one of many copies still has candidates
ROUNDING = 100  # a squared distance too small to tell looks apart
FAR = np.float32(1e7)  # beyond any squared distance between looks


def candidates(records: Array, positions: Array, sets: Array) -> list[tuple[int, int]]:
    """Pairs (earlier, later) of `positions`, likeliest first: each with those of other `sets` that get most votes.

    A landmark votes for the picture that holds the nearest look.
    """
    rows, slots = np.nonzero(np.arange(LANDMARKS) < records["count"][positions, None])
    owners = positions[rows]
    nearest, weights = _nearest(records["looks"][owners, slots], sets[rows])

    voting = weights > 0
    ends = np.sort([owners[voting], owners[nearest[voting]]], axis=0)
    keys, pair_of_vote = np.unique(ends[0] * len(records) + ends[1], return_inverse=True)
    votes = np.bincount(pair_of_vote, weights[voting])
    pairs = np.column_stack(np.divmod(keys, len(records)))[np.argsort(-votes, kind="stable")]
    chosen = (occurrence(pairs.ravel()) < CANDIDATES).reshape(-1, 2).any(axis=1)
    return [(earlier, later) for earlier, later in pairs[chosen].tolist()]


def occurrence(values: Array) -> Array:
    """For each value, how many equal ones come before it."""
    order = np.argsort(values, kind="stable")
    ascending = values[order]
    counts = np.empty_like(order)
    counts[order] = np.arange(len(values)) - np.searchsorted(ascending, ascending)
    return counts


def _nearest(looks: Array, sets: Array) -> tuple[Array, Array]:
    """For each look, the nearest of another set that shares a leaf with it, and the weight of its vote.

    The weight is the margin over a runner-up, so what many pictures show, such as a logo, counts for little.
    """
    nearest = np.zeros(len(looks), np.int64)
    best = np.full(len(looks), FAR)
    runner_up = np.full(len(looks), FAR)
    for seed in range(TREES):
        for leaf in _leaves(looks, np.random.default_rng(seed)):
            distances = _squared_distances(looks[leaf])
            distances[sets[leaf, None] == sets[leaf]] = FAR
            closest = distances.argmin(axis=1)
            least = distances[np.arange(len(leaf)), closest]
            better = least < best[leaf]
            nearest[leaf[better]] = leaf[closest[better]]
            best[leaf[better]] = least[better]

            rank = min(RUNNER_UP, len(leaf) - 1)
            distances.partition(rank, axis=1)
            runner_up[leaf] = np.minimum(runner_up[leaf], distances[:, rank])

    margins = 1 - np.sqrt((best + ROUNDING) / (runner_up + ROUNDING))
    return nearest, np.where(best < FAR, margins + LEAST_VOTE, 0)


def _squared_distances(looks: Array) -> Array:
    """|a|² + |b|² - 2ab as one product. It is exact, as float32 holds these whole numbers."""
    vectors = looks.astype(np.float32)
    lengths = np.square(vectors).sum(axis=1)
    ones = np.ones_like(lengths)
    return np.column_stack([vectors, lengths, ones]) @ np.column_stack([-2 * vectors, ones, lengths]).T


def _leaves(looks: Array, rng: np.random.Generator) -> Iterator[Array]:
    """Halve the positions along the line between two random looks, until each part is small."""
    parts = [np.arange(len(looks))] if len(looks) else []
    while parts:
        part = parts.pop()
        if len(part) <= LEAF:
            yield part
            continue
        one, other = looks[part[rng.integers(len(part), size=2)]].astype(np.int32)
        along = np.einsum("ij,j->i", looks[part], one - other)
        lower = np.zeros(len(part), bool)
        lower[np.argsort(along, kind="stable")[: len(part) // 2]] = True
        parts += [part[lower], part[~lower]]
