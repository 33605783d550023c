"""One set of folds per data set, shared by every task and method."""

from pathlib import Path

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.errors import InputError
from cervibench.evaluate.splits import group_folds
from cervibench.export import write_csv
from cervibench.store import write_arrays

# The column whose values each protocol keeps on one side of a split.
KEPT_APART = {"leak_free": "group", "random_split": "image", "by_day": "day"}
DRAWS = 20


def write_folds(data: Dataset, out: Path, folds: int, repeats: int, comparison_repeats: int, seed: int) -> None:
    """Write the folds for the jobs, and export each task's as folds/TASK/PROTOCOL.csv."""
    tasks = data.plan["tasks"]
    if all(task["segments"] for task in tasks.values()):
        raise InputError(f"the data set {data.name} has no classes to learn:\n  " + "\n  ".join(data.plan["skipped"]))
    strata = data.samples.groupby([f"task_{task}" for task in tasks], dropna=False).ngroup().to_numpy()
    assigned = {}
    for protocol, column in KEPT_APART.items():
        if truths := [data.task(name)["truth"] for name, task in tasks.items() if protocol in task["protocols"]]:
            groups = pd.factorize(data.samples[column], sort=True)[0]
            count = repeats if protocol == "leak_free" else comparison_repeats
            assigned[protocol] = np.stack([_draw(strata, groups, truths, folds, [seed, r]) for r in range(count)])
    write_arrays(out, assigned)
    for name, task in tasks.items():
        rows = data.task(name)
        for protocol in task["protocols"]:
            repeated = [
                rows[["image", "group"]].assign(repeat=repeat, fold=fold[rows.index], truth=rows[f"task_{name}"])
                for repeat, fold in enumerate(assigned[protocol])
            ]
            write_csv(data.root / "folds" / name / f"{protocol}.csv", pd.concat(repeated))


def _draw(strata: Array, groups: Array, truths: list[pd.Series], folds: int, seed: list[int]) -> Array:
    """The first draw in which every class of every task reaches every fold; failing that, the nearest."""
    best, reach = np.empty(0), 0
    for draw in np.random.default_rng(seed).integers(1 << 31, size=DRAWS).tolist():
        fold = group_folds(strata, groups, folds, draw)
        least = min(pd.Series(fold[truth.index]).groupby(truth.to_numpy()).nunique().min() for truth in truths)
        if least > reach:
            best, reach = fold, least
        if reach == folds:
            break
    if reach < 2:
        raise InputError("a class's groups cannot be spread over the folds; it needs more patients")
    return best
