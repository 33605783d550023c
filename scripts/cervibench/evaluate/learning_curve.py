"""How a method's score grows with the number of training patients."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.datasets.tasks import FEWEST_TO_LEARN
from cervibench.evaluate.estimates import estimate
from cervibench.evaluate.examples import examples_of
from cervibench.evaluate.fitting import Fitter
from cervibench.evaluate.protocols import Split, cross_validation
from cervibench.evaluate.scorer import Scorer
from cervibench.specs import LEAK_FREE, Method

COLUMNS = ["task", "method", "share", "patients", "images", "metric", "value", "ci_low", "ci_high", "note"]


def learning_curves(
    data: Dataset, methods: Sequence[Method], folds: Array, fitter: Fitter, *, shares: Sequence[float], resamples: int
) -> pd.DataFrame:
    """On the `leak_free` folds. Every size is tested on the same images, and the counts are means over the folds."""
    rows = []
    for task in data.summary.tasks:
        scorer = Scorer(data.samples_of(task), task, resamples, fitter.seed)
        for method in [method for method in methods if LEAK_FREE in method.protocols(task.name)]:
            examples = examples_of(data, task, method)
            whole = list(cross_validation(folds[:, examples.rows], examples.groups))
            for share in sorted(set(shares)):
                splits = [thinned(split, examples.truth, share, fitter.seed) for split in whole]
                found = scorer.per_image(fitter.predict(method, examples, examples, splits).in_order())
                patients = np.mean([len(set(scorer.patient[split.train])) for split in splits])
                images = np.mean([len(split.train) for split in splits])
                size = (share, round(patients), round(images))
                rows.append(
                    (task.name, method.label, *size, scorer.primary, *estimate(found[scorer.primary]), method.note)
                )
    return pd.DataFrame(rows, columns=COLUMNS)


def thinned(split: Split, truth: Array, share: float, seed: int) -> Split:
    """With that share of each class's training groups, drawn so that a larger share holds every smaller one."""
    kept = np.isin(split.groups, list(_kept_groups(split, truth[split.train], share, seed)))
    return replace(split, train=split.train[kept], groups=split.groups[kept])


def _kept_groups(split: Split, truth: Array, share: float, seed: int) -> Iterator[int]:
    order = np.random.default_rng([seed, split.repeat, split.fold]).permutation(np.unique(split.groups))
    for label in np.unique(truth):
        holders = order[np.isin(order, split.groups[truth == label])]
        yield from holders[: max(FEWEST_TO_LEARN, ceil(share * len(holders)))]
