"""As published, by our reading: the paper states no split and scores all 50 images, so it fits the same 50."""

import numpy as np

from cervibench.evaluate.predictions import Predictions
from cervibench.studies.anfis.study import Anfis
from cervibench.studies.published_run import Setup


def run(setup: Setup[Anfis]) -> dict[str, Predictions]:
    rows = np.concatenate(setup.draw(setup.settings.images))
    return {"anfis": setup.predict("anfis", [setup.split(train=rows, test=rows)])}
