"""What Table 1 and section 4 imply."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cervibench.studies.audit import Check, agree, nearest_possible_accuracy

ROUNDING = 0.0055
# From section 4.
SVM_TEST_SET, KNN_TEST_SET = (55, 5), (1, 59)
KNN_ENTROPY_RATES = (1.0, 0.82)


def checks(figures: pd.Series) -> Iterator[Check]:
    table = figures["Table 1"].unstack()
    winner = table["accuracy"]["SVM, cluster shade"]

    majority = max(SVM_TEST_SET) / sum(SVM_TEST_SET)
    yield Check(
        claim="The winner beats always answering “not cancer”",
        published=winner,
        recomputed=majority,
        holds=winner > majority,
        finding=f"On the stated test set of 55 and 5, that answer scores {majority:.1%} and the winner {winner:.1%}.",
    )
    yield Check(
        claim="The winner was named before the test set was scored",
        published=winner,
        recomputed=table["accuracy"].max(),
        holds=winner < table["accuracy"].max(),
        finding=f"It is the best of {len(table)} on the test set, so its figure is higher than new cells would give.",
    )
    yield Check(
        claim="Both classifiers were tested on the same 60 cells",
        published=SVM_TEST_SET[1],
        recomputed=KNN_TEST_SET[1],
        holds=SVM_TEST_SET == KNN_TEST_SET,
        finding="The SVM's test set is said to hold 5 cancers, and the k-NN's 59.",
    )

    denominator = next(n for n in range(1, 61) if _are_counts_over(table["specificity"], n))
    yield Check(
        claim="Table 1's rates are counts over the stated classes",
        published=min(SVM_TEST_SET),
        recomputed=denominator,
        holds=denominator in SVM_TEST_SET or min(SVM_TEST_SET) % denominator == 0,
        finding=f"Every specificity is a count over {denominator}, which is how many cells the SVM called cancer.",
        assumption="all 16 rows share one test set",
    )

    nearest = table.apply(nearest_possible_accuracy, axis=1)
    gaps = (table["accuracy"] - nearest).abs()
    outside = gaps.index[gaps > ROUNDING]
    yield Check(
        claim="Each accuracy of Table 1 lies between its sensitivity and its specificity",
        published=table["accuracy"][gaps.idxmax()],
        recomputed=nearest[gaps.idxmax()],
        holds=outside.empty,
        finding=f"{len(outside)} of {len(table)} rows do not, which no test set allows: {'; '.join(outside)}.",
    )

    rates = table[["sensitivity", "specificity"]]
    matching = [item for item, row in rates.iterrows() if all(map(agree, row, KNN_ENTROPY_RATES, strict=True))]
    yield Check(
        claim="The text's rates for k-NN with entropy are Table 1's",
        published=KNN_ENTROPY_RATES[1],
        recomputed=rates["specificity"]["k-NN, entropy"],
        holds="k-NN, entropy" in matching,
        finding=f"The text's 1.00 and 0.82 are those of the row “{'”, “'.join(matching)}”.",
    )


def _are_counts_over(rates: pd.Series, denominator: int) -> bool:
    return bool((np.abs(rates - np.rint(rates * denominator) / denominator) <= ROUNDING).all())
