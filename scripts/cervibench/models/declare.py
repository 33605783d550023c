"""The estimators that several methods share, declared without importing them."""

from collections.abc import Iterable
from typing import Any

from cervibench.specs import Estimator, Method, Picture, call
from cervibench.wording import Term

CLASSIFIERS = {
    "logistic": "sklearn.linear_model:LogisticRegression",
    "svm": "cervibench.models.svm:GaussianSVM",
    "knn": "cervibench.models.nearest:Neighbours",
}
CLASSIFIER_TERMS = {
    "logistic": Term("Logistic model", "a penalised logistic regression"),
    "svm": Term("SVM", "a support vector machine with a Gaussian kernel"),
    "knn": Term("Nearest neighbours", "a vote among the most similar training images"),
}


def classifier(kind: str, **settings: Any) -> Estimator:
    """One of the general classifiers, on standardised features."""
    if kind == "logistic":
        settings["alpha"], settings["max_iter"] = 1 / settings.pop("C", 1.0), 1000
    return Estimator(call(CLASSIFIERS[kind], **settings), scale=True)


def network(scale: bool = True, **settings: Any) -> Estimator:
    return Estimator(call("cervibench.models.network:FeedForward", **settings), scale=scale)


def best_of(candidates: Iterable[Estimator], **settings: Any) -> Estimator:
    return Estimator(call("cervibench.models.selection:BestOf", **settings), candidates=tuple(candidates))


def stored_mask(name: str, family: str, stage: str, *, title: str, about: str) -> Method:
    """The segmentation that a stage has drawn."""
    return Method(
        name=name,
        family=family,
        title=title,
        about=about,
        estimator=Estimator(call("cervibench.models.masks:StoredMask")),
        arrays=(Picture(stage, stage),),
        segments=True,
        headline=True,
    )


def shortened(count: int, full: int, unit: str = "epochs") -> str:
    return f"shortened training ({count:,} of {full:,} {unit})" if count < full else ""
