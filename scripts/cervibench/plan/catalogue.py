"""Every method that runs on a data set, and which studies the data set supports."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from cervibench.errors import InputError
from cervibench.plan import reference
from cervibench.plan.method import CLASSIFIERS, Method, classifier, estimator
from cervibench.plan.settings import Settings

STUDIES = ("spectra", "ridgelet", "glcm", "anfis", "superposition")


def paper(study: str) -> Any:
    """A study's declarations: MODALITY, FEATURE_SET, STAGES, TASKS, NEEDS and `methods`."""
    return import_module(f"cervibench.studies.{study}.methods")


def study_task(study: str, plan: Settings) -> tuple[str | None, str]:
    """The task that a study runs on, or None and the reason why there is none."""
    declared = paper(study)
    if plan["modality"] != declared.MODALITY:
        return None, f"the paper's method is for {declared.MODALITY}, and the data set is {plan['modality']}"
    wanted = [plan["study_tasks"][study]] if study in plan["study_tasks"] else declared.TASKS
    for task in wanted:
        if task in plan["tasks"] and (plan["tasks"][task]["boxed"] or study != "superposition"):
            return task, ""
    return None, f"it needs {declared.NEEDS}, with as many patients in each class as there are folds"


def methods(config: Settings, dataset: str, plan: Settings) -> list[Method]:
    """The methods that have a task to run on."""
    found = list(_controls(config, plan))
    for study in config["studies"]:
        declared = paper(study)
        found += [*declared.methods(config, study_task(study, plan)[0]), *_general(config, declared.FEATURE_SET, study)]
    if config["reference"]["enabled"]:
        found += [*reference.methods(config, plan), *_general(config, "dinov2", "dinov2")]
    for name in config["features"]:
        found += _general(config, name, f"features_{name}")
    if taken := {method.name for method in found} & set(config["methods"]):
        raise InputError(f"methods.{min(taken)}: that name belongs to a built-in method")
    found += _own(config, dataset, plan)
    return [method for method in found if runs(method, plan)]


def runs(method: Method, plan: Settings) -> dict[str, list[str]]:
    """The tasks that have what the method needs, each with its protocols."""
    return {
        name: list(task["protocols"] if method.only is None else method.only[name])
        for name, task in plan["tasks"].items()
        if task["segments"] == method.segments
        and (task["boxed"] or not method.needs_boxes)
        and (method.only is None or name in method.only)
    }


def _controls(config: Settings, plan: Settings) -> Iterator[Method]:
    common: Settings = {"family": "controls", "role": "control", "headline": True}
    majority = estimator("sklearn.dummy:DummyClassifier", strategy="most_frequent")
    yield Method("control_majority", estimator=majority, features={"controls": ["size"]}, **common)
    for seen in ("size", "colour", "geometry") if plan["annotated"] else ("size", "colour"):
        # Both the largest and the smallest cells are normal, which a linear model cannot use.
        model, features = classifier("logistic" if seen == "geometry" else "svm"), {"controls": [seen]}
        yield Method(
            f"control_{seen}", estimator=model, features=features, needs_annotation=seen == "geometry", **common
        )
    mean = estimator("cervibench.models.masks:MeanMask")
    yield Method("control_mean_mask", estimator=mean, files=["preprocessed/original/{}.png"], segments=True, **common)


def _general(config: Settings, feature_set: str, family: str) -> Iterator[Method]:
    for kind in CLASSIFIERS:
        model, features = classifier(kind, **config["classifiers"][kind]), {feature_set: None}
        yield Method(f"{kind}_on_{feature_set}", family, model, features, role="general", headline=kind == "logistic")


def _own(config: Settings, dataset: str, plan: Settings) -> Iterator[Method]:
    for name, own in config["methods"].items():
        common = {"role": "own", "headline": True, "needs_annotation": own.get("needs_annotation", False)}
        if "estimator" in own:
            model = estimator(own["estimator"], own.get("scale", True)) | {"settings": own.get("settings", {})}
            yield Method(name, f"own_{name}", model, dict.fromkeys(own["features"]), **common)
        elif own["dataset"] == dataset:
            if plan["tasks"].get(own["task"], {"segments": True})["segments"]:
                raise InputError(f"methods.{name}: {dataset} has no classification task called {own['task']}")
            only, note = {own["task"]: ["leak_free"]}, "predictions made elsewhere"
            yield Method(name, f"own_{name}", {"predictions": own["predictions"]}, only=only, note=note, **common)
