"""As published: 120 cells, half to train and half to test, and the winner of 16 picked on the test half.

The paper does not say which cells, so the draw is repeated.
"""

from dataclasses import replace

import numpy as np

from cervibench.evaluate.predictions import Predictions
from cervibench.studies.glcm.study import FEATURES, Glcm
from cervibench.studies.published_run import Setup

KINDS = ("svm", "knn")


def run(setup: Setup[Glcm]) -> dict[str, Predictions]:
    splits = []
    for repeat in range(setup.settings.draws):
        halves = [np.array_split(rows, 2) for rows in setup.draw([setup.settings.cells_per_class] * 2, repeat)]
        train, test = map(np.concatenate, zip(*halves))
        splits.append(setup.split(train, test, repeat))

    alone = [f"glcm_{kind}_{feature}" for feature in FEATURES for kind in KINDS]
    runs = {name: setup.predict(name, splits) for name in [*alone, *(f"glcm_{kind}_all" for kind in KINDS)]}
    return runs | {"glcm_best": _winner_of_each_draw([runs[name] for name in alone])}


def _winner_of_each_draw(rivals: list[Predictions]) -> Predictions:
    winner = np.argmax([np.bincount(rival.repeat, rival.predicted == rival.truth) for rival in rivals], axis=0)
    first = rivals[0]
    scores = np.stack([rival.scores for rival in rivals])[winner[first.repeat], np.arange(len(first.rows))]
    return replace(first, scores=scores)
