"""The general classifiers, which are crossed with every feature set, and the feature set of any further backbone."""

from collections.abc import Iterator

from cervibench.backbones.naming import Slot, true_name
from cervibench.models.declare import CLASSIFIER_TERMS, classifier
from cervibench.settings import Classifiers, Settings
from cervibench.specs import Features, Method, Stage, call
from cervibench.wording import Term

SIDE = 224


def methods(
    classifiers: Classifiers, feature_set: str, features: Term, family: str, note: str = "", name: str = ""
) -> Iterator[Method]:
    """They are named after the feature set, unless it has another `name`. `features` says what that holds."""
    for kind, settings in classifiers:
        yield Method(
            name=f"{kind}_on_{name or feature_set}",
            family=family,
            title=f"{CLASSIFIER_TERMS[kind].title} on {features.title}",
            about=f"{CLASSIFIER_TERMS[kind].about}, given {features.about}",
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
    features = _of_network(slot.substitute(settings.backbones) or slot.title)
    return methods(settings.classifiers, slot.backbone, features, family, slot.note(settings.backbones), name)


def on_further_set(settings: Settings, name: str) -> Iterator[Method]:
    """On an entry of `backbones` or of `features`."""
    features, note = Term(name, f"the feature set {name}"), ""
    if name in settings.backbones:
        network = true_name(settings.backbones[name].location)
        features, note = Term(name, _of_network(network).about), f"frozen {network}"
    return methods(settings.classifiers, name, features, f"features_{name}", note)


def _of_network(title: str) -> Term:
    return Term(title, f"what {title}, a pretrained neural network that is not trained further, sees in the picture")


def embedding(settings: Settings, backbone: str) -> Stage:
    function = call("cervibench.baselines.embeddings:pooled", side=settings.backbones[backbone].size or SIDE)
    return Stage(name=backbone, function=function, backbone=backbone)
