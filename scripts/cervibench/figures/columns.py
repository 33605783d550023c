"""The metrics and other columns of a table, in words."""

from cervibench.wording import Term

COLUMNS = {
    "as_published": Term(
        "as published",
        "our run of the paper's method with the paper's own split and selection, flaws included, as a mean over "
        "repeated draws",
    ),
    "leak_free": Term(
        "unseen patients",
        "cross-validation with no patient on both sides, and with every choice made on the training images",
    ),
    "auc": Term(
        "AUC",
        "the area under the ROC curve: how often an image of a class scores higher for it than an image of another "
        "class does; 0.5 is guessing and 1 is perfect",
    ),
    "dice": Term("Dice", "the overlap of a predicted outline with the expert's, from 0 for none to 1 for the same"),
    "accuracy": Term("accuracy", "the share that is called rightly, when the class with the highest score is called"),
    "balanced_accuracy": Term("balanced accuracy", "the mean of the classes' accuracies, whatever their sizes"),
    "sensitivity": Term("sensitivity", "the share of positives that is found"),
    "specificity": Term("specificity", "the share of negatives that is called negative"),
    "sensitivity_at_balance": Term(
        "sensitivity, balanced threshold",
        "the share of positive images that is flagged, at a threshold set on the training images so that sensitivity "
        "and specificity are equal",
    ),
    "specificity_at_balance": Term(
        "specificity, balanced threshold", "the share of negative images that is not flagged there"
    ),
    "sensitivity_at_95": Term(
        "sensitivity, screening threshold",
        "the share of positive images that is flagged, at a threshold set on the training images to flag 95% of them",
    ),
    "specificity_at_95": Term(
        "specificity, screening threshold", "the share of negative images that is not flagged there"
    ),
    "ppv": Term("PPV", "the positive predictive value: the share of positive calls that is right"),
    "npv": Term("NPV", "the negative predictive value: the share of negative calls that is right"),
    "f1": Term("F1", "the harmonic mean of sensitivity and PPV"),
    "brier": Term("Brier score", "the mean squared error of the scores; lower is better"),
}


def metric_term(code: str) -> Term:
    """Of a metric or another column of a table. An unknown one only loses its underscores."""
    if code.startswith("patient_"):
        title = metric_term(code.removeprefix("patient_")).title
        return Term(f"{title} per patient", "with each patient counted once, by the mean over their images")
    return COLUMNS.get(code, Term(code.replace("_", " ")))
