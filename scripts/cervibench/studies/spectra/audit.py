"""Whether Table 7 follows from the counts before it."""

from collections.abc import Iterator

import pandas as pd

from cervibench.studies.audit import Check, agree


def checks(figures: pd.Series) -> Iterator[Check]:
    pairs = []
    for table in ("Table 3", "Table 4", "Table 5", "Table 6"):
        item = figures[table].index[0][0].rpartition(", ")[0]
        pairs.append((figures["Table 7", item, "accuracy"], figures[table].mean()))

    published, recomputed = max(pairs, key=lambda pair: abs(pair[0] - pair[1]))
    yield Check(
        claim="Table 7's accuracies follow from the counts of Tables 3 to 6",
        published=published,
        recomputed=recomputed,
        holds=agree(published, recomputed),
        finding=f"{sum(agree(*pair) for pair in pairs)} of the {len(pairs)} that can be recomputed agree.",
    )
