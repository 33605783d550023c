"""Arithmetic checks of the published figures. They say what the numbers imply and nothing more."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cervibench.evaluate.statistics import friedman
from cervibench.studies.reproduction import published_figures

Check = tuple[str, float, float, float]  # a claim, the published figure, the recomputed one, and the rounding allowed
DIFFERS = "differs by more than 10% from"  # the one kind of claim that holds when the two figures are apart


def audit(path: str) -> pd.DataFrame:
    """Figures in tables come from the file at `path`; those in the papers' running text stand here."""
    rows = []
    for checks in (spectra, ridgelet, glcm, anfis, superposition):
        figures = (
            published_figures(path, checks.__name__).set_index(["table", "item", "metric"]).sort_index()["published"]
        )
        rows += [
            (checks.__name__, claim, float(a), float(b), bool(abs(a - b) <= slack) != (DIFFERS in claim))
            for claim, a, b, slack in checks(figures)
        ]
    return pd.DataFrame(rows, columns=["study", "claim", "published", "recomputed", "holds"])


def _between(where: str, row: pd.Series, slack: float) -> Check:
    """Accuracy is a weighted mean of sensitivity and specificity, whatever the prevalence."""
    low, high = sorted(row[["sensitivity", "specificity"]])
    claim = f"{where}: accuracy lies between sensitivity and specificity (recomputed: the nearest value that does)"
    return claim, row["accuracy"], np.clip(row["accuracy"], low, high), slack


def spectra(figures: pd.Series) -> Iterator[Check]:
    for table in ("Table 3", "Table 4", "Table 5", "Table 6"):
        item = figures[table].index[0][0].rpartition(", ")[0]
        yield (
            f"{item}: Table 7's accuracy follows from the counts of {table}",
            figures["Table 7", item, "accuracy"],
            figures[table].mean(),
            1e-4,
        )


def ridgelet(figures: pd.Series) -> Iterator[Check]:
    abstract, table = figures["Table 4", "per image"], figures["Table 2", "per image"]
    sensitivity, specificity = table["sensitivity"], table["specificity"]
    yield _between("Abstract and Table 4", abstract, 1e-4)
    yield _between("Table 2", table, 1e-4)
    for metric in abstract.index:
        yield f"The abstract's {metric} equals Table 2's", abstract[metric], table[metric], 1e-4
    yield (
        "Table 2: the positive likelihood ratio is sensitivity / (1 − specificity)",
        table["positive_likelihood_ratio"],
        sensitivity / (1 - specificity),
        0.5,
    )
    yield (
        "Table 2: the negative likelihood ratio is (1 − sensitivity) / specificity",
        table["negative_likelihood_ratio"],
        (1 - sensitivity) / specificity,
        2e-4,
    )
    yield "Table 2: the false-positive rate is 1 − specificity", table["false_positive_rate"], 1 - specificity, 1e-4
    yield "Table 2: the false-negative rate is 1 − sensitivity", table["false_negative_rate"], 1 - sensitivity, 1e-4
    yield "Table 2: precision equals the positive predictive value", table["precision"], table["ppv"], 1e-4


def glcm(figures: pd.Series) -> Iterator[Check]:
    table = figures["Table 1"].unstack()
    for item, row in table.iterrows():
        yield _between(f"Table 1, {item}", row, 0.0055)
    for metric, in_text in (("sensitivity", 1.0), ("specificity", 0.82)):
        for item in ("k-NN, entropy", "k-NN, energy"):
            yield (
                f"The text's {metric} for k-NN with entropy equals Table 1's row “{item}”",
                in_text,
                table[metric][item],
                0.005,
            )
    claim = "The named winner's accuracy is the highest of the 16 on the test set, where it was picked"
    yield claim, table["accuracy"]["SVM, cluster shade"], table["accuracy"].max(), 0


def anfis(figures: pd.Series) -> Iterator[Check]:
    overall = figures["Text", "per image", "balanced_accuracy"]
    yield "The overall accuracy is the share of images called rightly, 49 of 50", overall, (34 + 15) / 50, 1e-4
    yield (
        "The overall accuracy is the mean of the two class rates, 34 of 35 and 15 of 15",
        overall,
        (34 / 35 + 1) / 2,
        1e-4,
    )
    yield _between("Table 3", figures["Table 3", "per pixel"], 1e-4)
    gaps = np.abs(np.subtract.outer(np.arange(256), np.arange(256)))
    noise = {"contrast": np.mean(gaps**2), "energy": 1 / gaps.size, "homogeneity": np.mean(1 / (1 + gaps))}
    for item in ("benign", "malignant"):
        for metric, value in noise.items():
            yield (
                f"Table 1, {item}: {metric} {DIFFERS} that of uniform noise",
                figures["Table 1", item, metric],
                value,
                value / 10,
            )


def superposition(figures: pd.Series) -> Iterator[Check]:
    four, p = figures["Table 2"].unstack(), figures["Text"].item()
    five = four.join(figures["Figure 5"].unstack())
    yield "The Friedman p value follows from Table 2's four metrics", p, friedman(four.to_numpy().T).p, 5e-5
    yield (
        "The Friedman p value follows from the five metrics that the text names, AUC included",
        p,
        friedman(five.to_numpy().T).p,
        5e-5,
    )
    yield "The A1 images are the 350 for training and the 108 for testing", 438, 350 + 108, 0
    yield "The P1B images are the 382 for training and the 95 for testing", 477, 382 + 95, 0
    best = figures["Table 1"].unstack()["accuracy"].max()
    yield (
        "Table 2's superposition is the best of Table 1's nine on the test folds",
        four["accuracy"]["best of the nine"],
        best,
        0,
    )
