"""As published: 120 cells, half to train and half to test, and the winner of 16 picked on the test half.

The paper does not say which cells, so the draw is repeated.
"""

import numpy as np

from cervibench.evaluate.predictions import Run
from cervibench.studies.glcm.methods import FEATURES
from cervibench.studies.published_run import Setup


def run(setup: Setup) -> dict[str, Run]:
    splits = []
    for repeat in range(setup.settings["draws"]):
        halves = [np.array_split(rows, 2) for rows in setup.draw([setup.settings["cells_per_class"]] * 2, repeat)]
        train, test = map(np.concatenate, zip(*halves))
        splits.append((repeat, 0, train, test))
    names = [f"glcm_{kind}_{feature}" for feature in (*FEATURES, "all") for kind in ("svm", "knn")]
    runs = {name: setup.predict(name, splits) for name in names}
    rivals = [runs[name] for name in names[:-2]]
    winner = np.argmax([np.bincount(rival.repeat, rival.predicted == rival.truth) for rival in rivals], axis=0)
    first = rivals[0]
    scores = np.stack([rival.scores for rival in rivals])[winner[first.repeat], np.arange(len(first.rows))]
    return runs | {"glcm_best": first._replace(scores=scores)}
