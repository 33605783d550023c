"""As published: 120 cells, half to train and half to test, and the winner of 16 picked on the test half.

The paper does not say which cells, so the draw is repeated.
"""

from dataclasses import replace

import numpy as np

from cervibench.evaluate.predictions import Predictions
from cervibench.evaluate.protocols import Split
from cervibench.studies.glcm.study import ALONE, ITEMS, NAMED_WINNER, Glcm
from cervibench.studies.measures import each_draw, pixel_metrics
from cervibench.studies.published_run import Measured, PublishedRun, Setup


def run(setup: Setup[Glcm]) -> PublishedRun:
    splits = [_halves(setup, repeat) for repeat in range(setup.settings.draws)]
    runs = {method: setup.predict(method, splits) for method in ITEMS.values() if method != "glcm_best"}
    runs["glcm_best"] = _winner_of_each_draw([runs[method] for method in ALONE.values()])

    measured = {item: Measured(setup.per_image(runs[method])) for item, method in ITEMS.items()}
    if nuclei := setup.outlined("glcm_threshold"):
        measured["nucleus"] = Measured(pixel_metrics(runs[NAMED_WINNER], nuclei, each_draw, if_positive=False))
    return PublishedRun(predictions=runs, measured=measured)


def _halves(setup: Setup[Glcm], repeat: int) -> Split:
    """Each has the classes in the stated ratio. Where a class has too few cells for that, both halves shrink."""
    shares = np.divide(setup.settings.class_ratio, sum(setup.settings.class_ratio))
    size = min(setup.settings.cells_per_class, *(np.bincount(setup.truth) // 2 / shares))
    counts = np.maximum(np.rint(size * shares), 1).astype(int)
    halves = [np.array_split(rows, 2) for rows in setup.draw((2 * counts).tolist(), repeat)]
    train, test = map(np.concatenate, zip(*halves))
    return setup.split(train, test, repeat)


def _winner_of_each_draw(rivals: list[Predictions]) -> Predictions:
    winner = np.argmax([np.bincount(rival.repeat, rival.predicted == rival.truth) for rival in rivals], axis=0)
    first = rivals[0]
    scores = np.stack([rival.scores for rival in rivals])[winner[first.repeat], np.arange(len(first.rows))]
    return replace(first, scores=scores)
