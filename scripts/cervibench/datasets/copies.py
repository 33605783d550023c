"""Finding copies of a picture, changed ones too, and merging the groups that share one. See docs/copies.md."""

from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from cervibench.arrays import Array
from cervibench.datasets.detail import content
from cervibench.datasets.neighbours import candidates, occurrence
from cervibench.datasets.overlay import agreement
from cervibench.datasets.placement import placements
from cervibench.datasets.signature import as_records

MIN_AGREEMENT = 0.72
MEMBERS_SEARCHED_AGAIN = 2


def find_copies(pixels: Sequence[str], signatures: Array, picture: Callable[[int], Array]) -> list[tuple[int, int]]:
    """Pairs (earlier, later) of positions with the same `pixels` digest, or whose detail agrees when overlaid.

    The pairs connect each set of copies and no more: n copies of one picture give n - 1 pairs.
    """
    links = same_value(pixels)
    pairs = [(i, j) for i, j in links if i != j]
    records = as_records(signatures)

    def are_copies(i: int, j: int) -> bool:
        found = placements(records[i], records[j])
        return any(agreement(content(picture(i)), content(picture(j)), place) > MIN_AGREEMENT for place in found)

    searched = [i for i, j in links if i == j]
    sets = DisjointSet(searched)
    while searched:
        joined = []
        for first, second in candidates(records, np.array(searched), np.array([sets[i] for i in searched])):
            if not sets.connected(first, second) and are_copies(first, second):
                sets.merge(first, second)
                joined.append((first, second))
        pairs += joined
        searched = _members_of_grown(sets, searched, joined)
    return sorted(pairs)


def _members_of_grown(sets: DisjointSet, searched: list[int], joined: list[tuple[int, int]]) -> list[int]:
    """A few of each set that has just grown. Close copies fill each other's candidates, and may hide further ones."""
    grown = {sets[i] for i, _ in joined}
    members = np.array([i for i in searched if sets[i] in grown])
    return members[occurrence(np.array([sets[i] for i in members])) < MEMBERS_SEARCHED_AGAIN].tolist()


def merge(groups: Sequence[str], links: Iterable[tuple[int, int]]) -> list[str]:
    """Each position's group once the groups of linked positions are joined. A joined group takes its first name."""
    joined = DisjointSet(groups)
    for i, j in links:
        joined.merge(groups[i], groups[j])
    first_names = {joined[first]: first for first in map(min, joined.subsets())}
    return [first_names[joined[group]] for group in groups]


def same_value(values: Sequence[Hashable]) -> list[tuple[int, int]]:
    """A link to each position from the first that holds the same value."""
    first: dict[Hashable, int] = {}
    return [(first.setdefault(value, i), i) for i, value in enumerate(values)]
