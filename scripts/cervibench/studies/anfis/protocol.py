"""As published, by our reading: the paper states no split and scores all 50 images, so it fits the same 50."""

import numpy as np

from cervibench.evaluate.predictions import Run
from cervibench.studies.published_run import Setup


def run(setup: Setup) -> dict[str, Run]:
    rows = np.concatenate(setup.draw(setup.settings["images"]))
    return {"anfis": setup.predict("anfis", [(0, 0, rows, rows)])}
