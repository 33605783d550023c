"""What Table 1 implies, and whether the text agrees with it."""

from collections.abc import Iterator

import pandas as pd

from cervibench.studies.audit import Check, accuracy_is_between


def checks(figures: pd.Series) -> Iterator[Check]:
    table = figures["Table 1"].unstack()
    for item, row in table.iterrows():
        yield accuracy_is_between(f"Table 1, {item}", row, tolerance=0.0055)

    for metric, in_text in (("sensitivity", 1.0), ("specificity", 0.82)):
        for item in ("k-NN, entropy", "k-NN, energy"):
            claim = f"The text's {metric} for k-NN with entropy equals Table 1's row “{item}”"
            yield Check(claim, in_text, table[metric][item], tolerance=0.005)

    claim = "The named winner's accuracy is the highest of the 16 on the test set, where it was picked"
    yield Check(claim, table["accuracy"]["SVM, cluster shade"], table["accuracy"].max(), tolerance=0)
