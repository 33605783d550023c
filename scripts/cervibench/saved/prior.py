"""Finding out that a fitted classifier ignores the picture."""

import math
from typing import Any

import numpy as np

from cervibench.evaluate.examples import Examples
from cervibench.models.build import class_scores

ROWS_PER_CLASS = 16
TOLERANCE = 1e-9


def returns_prior(estimator: Any, examples: Examples) -> bool:
    """Whether training rows of every class all get the same scores.

    Generated pictures would not do: a model can saturate on all of them, and still tell its own pictures apart.
    """
    rows: list[int] = []
    for label in np.unique(examples.truth):
        of_class = np.flatnonzero(examples.truth == label)
        rows += list(of_class[:: math.ceil(len(of_class) / ROWS_PER_CLASS)])
    scores = class_scores(estimator, examples.X[rows], len(examples.classes))
    return bool(np.ptp(scores, axis=0).max() <= TOLERANCE)
