"""Whether the abstract agrees with Table 2, and Table 2 with itself."""

from collections.abc import Iterator

import pandas as pd

from cervibench.studies.audit import Check, accuracy_is_between


def checks(figures: pd.Series) -> Iterator[Check]:
    abstract, table = figures["Table 4", "per image"], figures["Table 2", "per image"]
    yield accuracy_is_between("Abstract and Table 4", abstract)
    yield accuracy_is_between("Table 2", table)
    for metric in abstract.index:
        yield Check(f"The abstract's {metric} equals Table 2's", abstract[metric], table[metric])

    sensitivity, specificity = table["sensitivity"], table["specificity"]
    claim = "Table 2: the positive likelihood ratio is sensitivity / (1 − specificity)"
    yield Check(claim, table["positive_likelihood_ratio"], sensitivity / (1 - specificity), tolerance=0.5)
    claim = "Table 2: the negative likelihood ratio is (1 − sensitivity) / specificity"
    yield Check(claim, table["negative_likelihood_ratio"], (1 - sensitivity) / specificity, tolerance=2e-4)
    yield Check("Table 2: the false-positive rate is 1 − specificity", table["false_positive_rate"], 1 - specificity)
    yield Check("Table 2: the false-negative rate is 1 − sensitivity", table["false_negative_rate"], 1 - sensitivity)
    yield Check("Table 2: precision equals the positive predictive value", table["precision"], table["ppv"])
