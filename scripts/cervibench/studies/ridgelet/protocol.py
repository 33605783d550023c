"""As published: two-fold cross-validation over images, so a patient may be on both sides. The folds are drawn again.

Section 4 calls its figures segmentation results, so they are counted per pixel, and per image too.
"""

import numpy as np

from cervibench.evaluate.protocols import cross_validation
from cervibench.models.splits import group_folds
from cervibench.studies.measures import each_draw, pixel_metrics
from cervibench.studies.published_run import Measured, PublishedRun, Setup
from cervibench.studies.ridgelet.study import ABLATION, Ridgelet, with_whole_method


def run(setup: Setup[Ridgelet]) -> PublishedRun:
    images = np.arange(len(setup.truth))
    folds = [group_folds(setup.truth, images, 2, setup.fitter.seed + draw) for draw in range(setup.settings.draws)]
    splits = list(cross_validation(np.stack(folds), images))
    runs = {row.method: setup.predict(row.method, splits) for row in ABLATION}

    lesions = setup.outlined("ridgelet_threshold")
    measured = {}
    for row in ABLATION:
        measured[f"{row.title}, per image"] = Measured(setup.per_image(runs[row.method]))
        if lesions:
            metrics = pixel_metrics(runs[row.method], lesions, each_draw)
            measured[f"{row.title}, per pixel"] = Measured(metrics, "images with an expert's mask only")
    return PublishedRun(predictions=runs, measured=with_whole_method(measured))
