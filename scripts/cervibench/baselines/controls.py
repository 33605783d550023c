"""Methods that see too little to be of use. A method that does not beat them has learnt nothing about the tissue."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cervibench.models.declare import CLASSIFIER_TERMS, classifier
from cervibench.settings import Classifiers
from cervibench.specs import (
    CLINICAL,
    CLINICAL_CONTROL,
    ORIGINAL,
    Column,
    Estimator,
    Features,
    Method,
    Picture,
    Stage,
    call,
)
from cervibench.wording import capital, listed

FAMILY = "controls"
STAGE = Stage(
    name="controls",
    function=call("cervibench.baselines.control_features:describe"),
    annotation="optional",
    unaided=("size", "colour"),
)


def methods(annotated: bool) -> Iterator[Method]:
    majority = Estimator(call("sklearn.dummy:DummyClassifier", strategy="most_frequent"))
    yield _control("majority", majority, sees="size", about="a rule that always calls the commonest class")

    # Both the largest and the smallest cells are normal, which a linear model cannot use.
    yield _control(
        "size", classifier("svm"), sees="size", about="a model that sees only the picture's width and height"
    )
    yield _control("colour", classifier("svm"), sees="colour", about="a model that sees only the picture's mean colour")
    if annotated:
        about = "a model that sees only the number and size of the expert's outlines"
        yield _control("geometry", classifier("logistic"), sees="geometry", about=about)

    yield Method(
        name="control_mean_mask",
        family=FAMILY,
        title="Mean-outline control",
        about="a rule that draws the mean of the training outlines on every picture",
        estimator=Estimator(call("cervibench.models.masks:MeanMask")),
        arrays=(Picture(ORIGINAL),),
        role="control",
        segments=True,
        headline=True,
    )


def clinical_methods(settings: Classifiers, columns: tuple[Column, ...]) -> Iterator[Method]:
    """They see no image, and so are all controls."""
    declared: list[tuple[str, str, str, dict[str, Any]]] = [(CLINICAL_CONTROL, "Clinical control", "logistic", {})]
    for kind, own in settings:
        declared.append((f"{kind}_on_{CLINICAL}", f"{CLASSIFIER_TERMS[kind].title} on clinical data", kind, dict(own)))
    for name, title, kind, own in declared if columns else ():
        estimator = classifier(kind, **own)
        yield Method(
            name=name,
            family=CLINICAL,
            title=title,
            about=f"{CLASSIFIER_TERMS[kind].about} that sees no image, only {listed(each.name for each in columns)}",
            estimator=replace(estimator, fill_gaps=True),
            clinical=columns,
            role="control",
            headline=name == CLINICAL_CONTROL,
        )


def _control(name: str, estimator: Estimator, sees: str, about: str) -> Method:
    return Method(
        name=f"control_{name}",
        family=FAMILY,
        title=f"{capital(name)} control",
        about=about,
        estimator=estimator,
        features=(Features(STAGE.name, (sees,)),),
        role="control",
        headline=True,
    )
