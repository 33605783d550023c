"""Whether the abstract agrees with Table 2, and Table 2 with itself."""

from collections.abc import Iterator

import pandas as pd

from cervibench.studies.audit import Check, agree, nearest_possible_accuracy

POOLED = "the rates come from one set of counts; the paper calls them averages, and means over images need not agree"


def checks(figures: pd.Series) -> Iterator[Check]:
    abstract, table = figures["Table 4", "per pixel"], figures["Table 2", "per pixel"]
    sensitivity, specificity = table["sensitivity"], table["specificity"]

    nearest = nearest_possible_accuracy(abstract)
    yield Check(
        claim="The headline accuracy lies between its sensitivity and its specificity",
        published=abstract["accuracy"],
        recomputed=nearest,
        holds=agree(abstract["accuracy"], nearest),
        finding="The abstract has accuracy {accuracy:.2%}, sensitivity {sensitivity:.2%} and specificity "
        "{specificity:.2%}.".format(**abstract),
        assumption=POOLED,
    )
    yield Check(
        claim="Table 2 gives the abstract's figures",
        published=abstract["accuracy"],
        recomputed=table["accuracy"],
        holds=all(agree(abstract[metric], table[metric]) for metric in abstract.index),
        finding="Table 2 has {accuracy:.2%}, {sensitivity:.2%} and {specificity:.2%} for the same three.".format(
            **table
        ),
    )

    ratio = sensitivity / (1 - specificity)
    yield Check(
        claim="Table 2's likelihood ratios follow from its rates",
        published=table["positive_likelihood_ratio"],
        recomputed=ratio,
        holds=agree(table["positive_likelihood_ratio"], ratio, rounding=0.5),
        finding=f"The rates give {ratio:.1f} and {(1 - sensitivity) / specificity:.4f}, against "
        f"{table['positive_likelihood_ratio']} and {table['negative_likelihood_ratio']}.",
        assumption=POOLED,
    )
    yield Check(
        claim="Table 2's false positives and false negatives follow from its rates",
        published=table["false_positive_rate"],
        recomputed=1 - specificity,
        holds=agree(table["false_positive_rate"], 1 - specificity),
        finding=f"The rates give {1 - specificity:.2%} and {1 - sensitivity:.2%}, against "
        f"{table['false_positive_rate']:.2%} and {table['false_negative_rate']:.2%}.",
        assumption="“False Positive” and “False Negative” are the usual rates; the paper does not define them",
    )
    yield Check(
        claim="Table 2's precision is its positive predictive value",
        published=table["precision"],
        recomputed=table["ppv"],
        holds=agree(table["precision"], table["ppv"]),
        finding=f"These two names of one quantity have {table['precision']:.2%} and {table['ppv']:.2%}.",
    )
