"""The general classifiers, which are crossed with every feature set, and the feature set of any further backbone."""

from collections.abc import Iterator

from cervibench.models.declare import classifier
from cervibench.settings import Classifiers
from cervibench.specs import Features, Method, Stage, call

SIDE = 224


def methods(classifiers: Classifiers, feature_set: str, family: str) -> Iterator[Method]:
    for kind, settings in classifiers:
        yield Method(
            name=f"{kind}_on_{feature_set}",
            family=family,
            estimator=classifier(kind, **dict(settings)),
            features=(Features(feature_set),),
            role="general",
            headline=kind == "logistic",
        )


def embedding(backbone: str) -> Stage:
    return Stage(name=backbone, function=call("cervibench.baselines.embeddings:pooled", side=SIDE), backbone=backbone)
