"""Where the overall accuracy comes from, and whether Table 1 describes photographs."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cervibench.studies.anfis.study import CLASSES
from cervibench.studies.audit import Check, agree, nearest_possible_accuracy

RIGHT, IMAGES = np.array([34, 15]), np.array([35, 15])  # from the text


def checks(figures: pd.Series) -> Iterator[Check]:
    overall, share = figures["Text", "per image", "balanced_accuracy"], RIGHT.sum() / IMAGES.sum()
    yield Check(
        claim="The overall accuracy is the share of images called rightly",
        published=overall,
        recomputed=share,
        holds=agree(overall, share),
        finding=f"49 of 50 is {share:.1%}. The mean of the two class rates is {(RIGHT / IMAGES).mean():.2%}.",
    )

    distances = np.abs(np.subtract.outer(np.arange(256), np.arange(256)))
    noise = {
        "contrast": np.mean(distances**2),
        "energy": 1 / distances.size,
        "homogeneity": np.mean(1 / (1 + distances)),
    }
    gap = max(abs(figures["Table 1", item, metric] / value - 1) for item in CLASSES for metric, value in noise.items())
    yield Check(
        claim="Table 1's GLCM values are those of photographs",
        published=figures["Table 1", "benign", "contrast"],
        recomputed=noise["contrast"],
        holds=gap > 0.1,
        finding=f"Contrast, energy and homogeneity of both classes lie within {gap:.0%} of those of uniform noise.",
        assumption="256 grey levels, which a contrast of 10,000 all but requires",
    )

    rates = figures["Table 3", "per pixel"]
    nearest = nearest_possible_accuracy(rates)
    yield Check(
        claim="Table 3's accuracy lies between its sensitivity and its specificity",
        published=rates["accuracy"],
        recomputed=nearest,
        holds=agree(rates["accuracy"], nearest),
        finding="They are {accuracy:.2%}, {sensitivity:.2%} and {specificity:.2%}.".format(**rates),
    )
