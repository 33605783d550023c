"""Where the overall accuracy comes from, and whether Table 1 describes photographs."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cervibench.studies.audit import Check, accuracy_is_between


def checks(figures: pd.Series) -> Iterator[Check]:
    overall = figures["Text", "per image", "balanced_accuracy"]
    yield Check("The overall accuracy is the share of images called rightly, 49 of 50", overall, (34 + 15) / 50)
    claim = "The overall accuracy is the mean of the two class rates, 34 of 35 and 15 of 15"
    yield Check(claim, overall, (34 / 35 + 1) / 2)
    yield accuracy_is_between("Table 3", figures["Table 3", "per pixel"])

    gaps = np.abs(np.subtract.outer(np.arange(256), np.arange(256)))
    noise = {"contrast": np.mean(gaps**2), "energy": 1 / gaps.size, "homogeneity": np.mean(1 / (1 + gaps))}
    for item in ("benign", "malignant"):
        for metric, value in noise.items():
            claim = f"Table 1, {item}: {metric} differs by more than 10% from that of uniform noise"
            yield Check(claim, figures["Table 1", item, metric], value, tolerance=value / 10, should_agree=False)
