"""Which metrics the Friedman test was run on, and whether the counts add up."""

from collections.abc import Iterator

import pandas as pd

from cervibench.evaluate.statistics import friedman
from cervibench.studies.audit import Check


def checks(figures: pd.Series) -> Iterator[Check]:
    p = figures["Text"].item()
    four = figures["Table 2"].unstack()
    five = four.join(figures["Figure 5"].unstack())
    claim = "The Friedman p value follows from Table 2's four metrics"
    yield Check(claim, p, friedman(four.to_numpy().T).p, tolerance=5e-5)
    claim = "The Friedman p value follows from the five metrics that the text names, AUC included"
    yield Check(claim, p, friedman(five.to_numpy().T).p, tolerance=5e-5)

    yield Check("The A1 images are the 350 for training and the 108 for testing", 438, 350 + 108, tolerance=0)
    yield Check("The P1B images are the 382 for training and the 95 for testing", 477, 382 + 95, tolerance=0)

    best = figures["Table 1"].unstack()["accuracy"].max()
    claim = "Table 2's superposition is the best of Table 1's nine on the test folds"
    yield Check(claim, four["accuracy"]["best of the nine"], best, tolerance=0)
