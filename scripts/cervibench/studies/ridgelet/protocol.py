"""As published: two-fold cross-validation over images, so a patient may be on both sides."""

import numpy as np

from cervibench.evaluate.predictions import Run
from cervibench.evaluate.splits import group_folds
from cervibench.studies.published_run import Setup
from cervibench.studies.ridgelet.methods import ABLATION


def run(setup: Setup) -> dict[str, Run]:
    truth = setup.data.task(setup.task)["truth"].to_numpy()
    fold = group_folds(truth, np.arange(len(truth)), 2, setup.seed)
    splits = [(0, k, np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in (0, 1)]
    return {name: setup.predict(name, splits) for name, _ in ABLATION.values()}
