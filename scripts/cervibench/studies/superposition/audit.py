"""What the Friedman test was run on, what the AUCs are, and whether the counts add up."""

from collections.abc import Iterator

import pandas as pd

from cervibench.evaluate.statistics import friedman
from cervibench.studies.audit import Check, agree

# From the text: all, for training, and for testing.
A1_IMAGES = (438, 350, 108)


def checks(figures: pd.Series) -> Iterator[Check]:
    four, aucs, p = figures["Table 2"].unstack(), figures["Figure 5"].unstack(), figures["Text"].item()

    winner, best = four["accuracy"]["best of the nine"], figures["Table 1"].unstack()["accuracy"].max()
    yield Check(
        claim="Table 2's mix was chosen before the test folds were scored",
        published=winner,
        recomputed=best,
        holds=winner < best,
        finding="It is the best of Table 1's nine on the test folds, so new images would give a lower figure.",
    )

    of_four, of_five = (friedman(table.to_numpy().T).p for table in (four, four.join(aucs)))
    yield Check(
        claim="The Friedman p value follows from the five metrics that the text names",
        published=p,
        recomputed=of_five,
        holds=agree(p, of_five, rounding=5e-5),
        finding=f"Five metrics give {of_five:.4f}. Table 2's four, without AUC, give {of_four:.4f}.",
    )

    f1 = 2 * four["precision"] * four["recall"] / (four["precision"] + four["recall"])
    gap = (f1 - four["f1"]).abs().max()
    yield Check(
        claim="The blocks of the Friedman test are independent",
        published=four["f1"]["best of the nine"],
        recomputed=f1["best of the nine"],
        holds=gap > 0.01,
        finding=f"They are metrics of the same predictions: F1 follows from precision and recall, to {gap:.3f}.",
    )

    balanced = _balanced_accuracy(four)
    gap = (aucs["auc"] - balanced).abs().max()
    yield Check(
        claim="The AUCs are areas under curves of scores",
        published=aucs["auc"]["best of the nine"],
        recomputed=balanced["best of the nine"],
        holds=gap > 0.01,
        finding=f"All three lie within {gap:.3f} of the balanced accuracy that follows from Table 2, which is the area "
        "for yes-or-no calls.",
        assumption="means over folds obey the identities of pooled counts",
    )

    total, training, testing = A1_IMAGES
    yield Check(
        claim="The A1 images are those for training and those for testing",
        published=total,
        recomputed=training + testing,
        holds=total == training + testing,
        finding=f"{training} and {testing} make {training + testing}, against {total}.",
    )


def _balanced_accuracy(table: pd.DataFrame) -> pd.Series:
    """Precision, recall and accuracy fix the prevalence, and with it the specificity."""
    false_calls = table["recall"] * (1 / table["precision"] - 1)  # for each positive image
    prevalence = (1 - table["accuracy"]) / (1 - table["recall"] + false_calls)
    specificity = 1 - false_calls * prevalence / (1 - prevalence)
    return (table["recall"] + specificity) / 2
