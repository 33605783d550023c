"""Setting the limits so that few pictures of unseen patients exceed them, however few patients there are."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.covariance import ledoit_wolf
from sklearn.model_selection import GroupKFold

from cervibench.arrays import Array
from cervibench.features.appearance import Appearance
from cervibench.saved.limits import Limits, Look, is_blank

MOST_PICTURES = 2000
FOLDS = 10
# The share of unseen patients' pictures that each limit is meant to flag. Real tails are heavier than normal ones.
UNLIKE_SHARE, BLURRED_SHARE, EXPOSURE_SHARE = 0.0125, 0.005, 0.001
# A spread that each statistic is granted however alike the training pictures are, so that re-saving flags nothing.
LOOK_SPREAD, BLUR_SPREAD, BRIGHTNESS_SPREAD = 0.15, 0.8, 0.1


def fit_limits(groups: Array, describe: Callable[[int], Appearance], seed: int) -> Limits:
    """`groups` has each training picture's patient, and `describe` is asked for at most MOST_PICTURES positions."""
    described = {position: describe(position) for position in _sample(groups, seed)}
    kept = [position for position, picture in described.items() if not is_blank(picture)] or list(described)
    pictures, groups = [described[position] for position in kept], groups[kept]
    sizes = np.unique(groups, return_counts=True)[1]
    effective = sizes.sum() ** 2 / np.square(sizes).sum()  # Kish's count: fewer where some patients outweigh others

    looks = np.array([picture.look for picture in pictures])
    blur = np.array([picture.blur for picture in pictures])
    brightness = np.array([picture.brightness for picture in pictures])
    return Limits(
        patients=len(sizes),
        look=_gaussian(looks),
        farthest=_upper_limit(_held_out_distances(looks, groups), effective, UNLIKE_SHARE),
        most_blur=_upper_limit(blur, effective, BLURRED_SHARE, BLUR_SPREAD),
        darkest=-_upper_limit(-brightness, effective, EXPOSURE_SHARE, BRIGHTNESS_SPREAD),
        brightest=_upper_limit(brightness, effective, EXPOSURE_SHARE, BRIGHTNESS_SPREAD),
    )


def _sample(groups: Array, seed: int) -> list[int]:
    """Positions drawn at random, of which no patient has many more than is usual."""
    shuffled = pd.Series(groups).sample(frac=1, random_state=np.random.default_rng(seed))
    most_each = max(10, 3 * shuffled.value_counts().median())
    kept = shuffled[shuffled.groupby(shuffled).cumcount() < most_each]
    return sorted(kept.index[:MOST_PICTURES])


def _gaussian(looks: Array) -> Look:
    mean = looks.mean(axis=0)
    scale = np.hypot(looks.std(axis=0), LOOK_SPREAD)
    covariance = LOOK_SPREAD**2 * np.eye(len(mean))
    if len(looks) > 1:
        covariance += ledoit_wolf((looks - mean) / scale)[0] * np.outer(scale, scale)
    return Look(mean=tuple(mean.tolist()), precision=tuple(map(tuple, np.linalg.inv(covariance).tolist())))


def _held_out_distances(looks: Array, groups: Array) -> Array:
    """Each picture's distance from a Gaussian that has not seen its patient. One patient cannot be held out."""
    folds = min(FOLDS, len(np.unique(groups)))
    distances = _gaussian(looks).distances(looks)
    if folds > 1:
        for seen, unseen in GroupKFold(folds).split(looks, groups=groups):
            distances[unseen] = _gaussian(looks[seen]).distances(looks[unseen])
    return distances


def _upper_limit(values: Array, patients: float, share: float, least_spread: float = 0) -> float:
    """Student's prediction limit, mean + t·s·√(1 + 1/n). A patient's pictures are alike, so n counts patients."""
    count = max(patients, 2)
    spread = np.hypot(values.std() * np.sqrt(count / (count - 1)), least_spread)
    return float(values.mean() + stats.t.isf(share, count - 1) * spread * np.sqrt(1 + 1 / count))
