"""Methods that see too little to be of use. A method that does not beat them has learnt nothing about the tissue."""

from collections.abc import Iterator

from cervibench.models.declare import classifier
from cervibench.specs import ORIGINAL, Estimator, Features, Method, Picture, Stage, call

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


def _control(name: str, estimator: Estimator, sees: str) -> Method:
    return Method(
        name=f"control_{name}",
        family=FAMILY,
        estimator=estimator,
        features=(Features(STAGE.name, (sees,)),),
        role="control",
        headline=True,
    )
