"""Random stratified folds that split no group."""

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from cervibench.arrays import Array

ABSENT = -1  # the label of a row that takes no part in a task
SHUFFLE = 0.5  # the spread of the noise on the logarithm of a group's size
LEEWAY = 0.5  # of the largest group: folds that differ by less may count as equally full
MOVABLE = 3  # groups of each class, per fold, that may move to fill a gap


def group_folds(labels: Array, groups: Array, folds: int, seed: int | np.random.Generator) -> Array:
    """Each row's test fold, from its class number in one task or, as [row, task], in several.

    The groups are dealt out at random, the large ones mostly first, each to the fold that has the least of its classes.
    Where a fold then lacks a class that it could have, a few groups move.
    """
    rng = np.random.default_rng(seed)
    group = np.unique(groups, return_inverse=True)[1]
    counts = _class_counts(labels.reshape(len(labels), -1), group)

    sizes = np.bincount(group)
    order = np.argsort(-sizes * rng.lognormal(0, SHUFFLE, len(sizes)))
    shares = np.column_stack([counts / counts.sum(axis=0), sizes / sizes.sum()])
    held, assigned = np.zeros((folds, shares.shape[1])), np.empty(len(sizes), np.int64)
    leeway = LEEWAY * shares @ shares.max(axis=0)
    for dealt, chance in zip(order, rng.random((len(order), folds))):
        assigned[dealt] = (held @ shares[dealt] + leeway[dealt] * chance).argmin()
        held[assigned[dealt]] += shares[dealt]

    could_reach = np.minimum((counts > 0).sum(axis=0), folds)
    if ((held[:, :-1] > 0).sum(axis=0) < could_reach).any():
        assigned = _fill_gaps(counts > 0, assigned, folds, rng)
    return assigned[group]


def inner_tests(labels: Array, groups: Array, folds: int, seed: int) -> list[Array]:
    """Which rows each inner fold holds out. A fold is left out if the other rows are all of one class."""
    fold = group_folds(labels, groups, folds, seed)
    return [fold == k for k in np.unique(fold) if len(np.unique(labels[fold != k])) > 1]


def _class_counts(labels: Array, group: Array) -> Array:
    """[group, class], with the classes of all tasks side by side."""
    members = [task == label for task in labels.T for label in np.unique(task) if label != ABSENT]
    return np.column_stack([np.bincount(group, member) for member in members])


def _fill_gaps(holds: Array, assigned: Array, folds: int, rng: np.random.Generator) -> Array:
    """An integer programme: as few folds as can be lack a class, and for that as few groups as can be move."""
    offered = [rng.permutation(np.flatnonzero(holders))[: MOVABLE * folds] for holders in holds.T]
    movable = np.unique(np.concatenate(offered))
    in_fold = np.eye(folds, dtype=bool)[assigned]
    settled = np.delete(holds, movable, axis=0).T @ np.delete(in_fold, movable, axis=0)

    # The unknowns say whether each movable group is in each fold, and then whether each class is missing from each.
    places, gaps = len(movable) * folds, settled.size
    cost_of_moving = rng.uniform(1, 2, places) * ~in_fold[movable].ravel()
    cost_of_gaps = np.full(gaps, 2.0 * len(movable))
    one_fold_each = sparse.kron(sparse.eye_array(len(movable)), np.ones((1, folds)))
    class_in_fold = sparse.kron(holds[movable].T, sparse.eye_array(folds))
    matrix = sparse.block_array([[one_fold_each, None], [class_in_fold, sparse.eye_array(gaps)]])
    least = np.concatenate([np.ones(len(movable)), ~settled.ravel()])
    most = np.concatenate([np.ones(len(movable)), np.full(gaps, np.inf)])

    solution = milp(
        np.concatenate([cost_of_moving, cost_of_gaps]),
        constraints=LinearConstraint(matrix, least, most),
        integrality=1,
        bounds=Bounds(0, 1),
        options={"node_limit": 1000},
    )
    moved = assigned.copy()
    moved[movable] = solution.x[:places].reshape(-1, folds).argmax(axis=1)
    return moved
