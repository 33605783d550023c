"""The general classifiers, which are crossed with every feature set, and the feature set of any further backbone."""

from collections.abc import Iterator

from cervibench.backbones.naming import Slot
from cervibench.models.declare import classifier
from cervibench.settings import Classifiers, Settings
from cervibench.specs import Features, Method, Stage, call

SIDE = 224


def methods(
    classifiers: Classifiers, feature_set: str, family: str, note: str = "", name: str = ""
) -> Iterator[Method]:
    """They are named after the feature set, unless it has another `name`."""
    for kind, settings in classifiers:
        yield Method(
            name=f"{kind}_on_{name or feature_set}",
            family=family,
            estimator=classifier(kind, **dict(settings)),
            features=(Features(feature_set),),
            role="general",
            headline=kind == "logistic",
            note=note,
        )


def on_slot(settings: Settings, slot: Slot, family: str) -> Iterator[Method]:
    """Under the name of the network that is really there."""
    name = slot.row_name(settings.backbones)
    if name != slot.backbone and name in {*settings.backbones, *settings.features}:
        name = f"{name}_as_{slot.backbone}"
    return methods(settings.classifiers, slot.backbone, family, slot.note(settings.backbones), name)


def embedding(settings: Settings, backbone: str) -> Stage:
    function = call("cervibench.baselines.embeddings:pooled", side=settings.backbones[backbone].size or SIDE)
    return Stage(name=backbone, function=function, backbone=backbone)
