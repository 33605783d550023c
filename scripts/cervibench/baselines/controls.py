"""Methods that see too little to be of use. A method that does not beat them has learnt nothing about the tissue."""

from collections.abc import Iterator
from dataclasses import replace

from cervibench.models.declare import classifier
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

FAMILY = "controls"
STAGE = Stage(
    name="controls",
    function=call("cervibench.baselines.control_features:describe"),
    annotation="optional",
    unaided=("size", "colour"),
)


def methods(annotated: bool) -> Iterator[Method]:
    majority = Estimator(call("sklearn.dummy:DummyClassifier", strategy="most_frequent"))
    yield _control("majority", majority, sees="size")

    # Both the largest and the smallest cells are normal, which a linear model cannot use.
    yield _control("size", classifier("svm"), sees="size")
    yield _control("colour", classifier("svm"), sees="colour")
    if annotated:
        yield _control("geometry", classifier("logistic"), sees="geometry")

    yield Method(
        name="control_mean_mask",
        family=FAMILY,
        estimator=Estimator(call("cervibench.models.masks:MeanMask")),
        arrays=(Picture(ORIGINAL),),
        role="control",
        segments=True,
        headline=True,
    )


def clinical_methods(settings: Classifiers, columns: tuple[Column, ...]) -> Iterator[Method]:
    """They see no image, and so are all controls."""
    estimators = {CLINICAL_CONTROL: classifier("logistic")}
    estimators |= {f"{kind}_on_{CLINICAL}": classifier(kind, **dict(own)) for kind, own in settings}
    for name, estimator in estimators.items() if columns else ():
        yield Method(
            name=name,
            family=CLINICAL,
            estimator=replace(estimator, fill_gaps=True),
            clinical=columns,
            role="control",
            headline=name == CLINICAL_CONTROL,
        )


def _control(name: str, estimator: Estimator, sees: str) -> Method:
    return Method(
        name=f"control_{name}",
        family=FAMILY,
        estimator=estimator,
        features=(Features(STAGE.name, (sees,)),),
        role="control",
        headline=True,
    )
