"""Whether Table 7 follows from the counts before it."""

from collections.abc import Iterator

import pandas as pd

from cervibench.studies.audit import Check


def checks(figures: pd.Series) -> Iterator[Check]:
    for table in ("Table 3", "Table 4", "Table 5", "Table 6"):
        item = figures[table].index[0][0].rpartition(", ")[0]
        claim = f"{item}: Table 7's accuracy follows from the counts of {table}"
        yield Check(claim, figures["Table 7", item, "accuracy"], figures[table].mean())
