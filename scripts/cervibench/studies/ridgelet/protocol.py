"""As published: two-fold cross-validation over images, so a patient may be on both sides."""

import numpy as np

from cervibench.evaluate.predictions import Predictions
from cervibench.evaluate.protocols import cross_validation
from cervibench.models.splits import group_folds
from cervibench.studies.published_run import Setup
from cervibench.studies.ridgelet.study import ABLATION, Ridgelet


def run(setup: Setup[Ridgelet]) -> dict[str, Predictions]:
    images = np.arange(len(setup.truth))
    folds = group_folds(setup.truth, images, 2, setup.fitter.seed)
    splits = list(cross_validation(folds[None], images))
    return {row.method: setup.predict(row.method, splits) for row in ABLATION}
