"""Reading the models of release 0.1.0. All that is known of their stages and classes stands here.

A change to what a stage's function computes must keep these models' scores: add an argument to `AS_THEN` that asks for
the earlier behaviour. The estimators still have the class paths that these files name.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline

from cervibench.backbones.weights import locate, weights_folder
from cervibench.datasets.listing import Conventions, MaskValues
from cervibench.models.reference.kernel import BlockKernel
from cervibench.saved.model import Description, Origin
from cervibench.specs import (
    IMAGENET_MEAN,
    IMAGENET_STD,
    Estimator,
    Features,
    Method,
    Picture,
    Stage,
    Template,
    Value,
    Weights,
    call,
)

Stored = Mapping[str, Any]

# By the stage's module or, for a segmentation, by its function.
FUNCTIONS = {
    "controls": "baselines.control_features:describe",
    "dinov2": "saved.format_1_stages:patch_grid",
    "denoised": "studies.glcm.denoising:denoised",
    "dark_nucleus": "studies.glcm.segmentation:nucleus",
    "glcm": "studies.glcm.features:texture",
    "spectra": "studies.spectra.features:of_whole_picture",
    "sub_images": "studies.spectra.features:of_sub_images",
    "ahe": "studies.ridgelet.enhancement:equalized",
    "coefficients": "studies.ridgelet.transform:coefficients",
    "ridgelet": "studies.ridgelet.features:four_kinds",
    "bright_lesion": "studies.ridgelet.segmentation:lesion",
    "registered": "studies.anfis.registration:registered",
    "anfis": "studies.anfis.features:texture",
    "dark_lesion": "studies.anfis.segmentation:lesion",
    "square": "studies.superposition.inputs:square",
    "superposed": "studies.superposition.inputs:superposed",
    "resnet50": "studies.superposition.features:pooled",
}
# What asks today's functions for what they computed then.
AS_THEN: dict[str, dict[str, object]] = {
    "dark_nucleus": {"classes": 2},
    "glcm": {"region_from": "crop"},
    "ahe": {"enhancement": "ahe"},
    "bright_lesion": {"bright": True, "morphology": "closing"},
    "registered": {"registration": "gated"},
    "anfis": {"cooccurrence": "pairs"},
    "dark_lesion": {"lesion": "all"},
}
CONVENTIONS = Conventions(MaskValues(ground=(0, "black")), depths=(16,))
NOT_ARGUMENTS = ("function", "source", "name", "model", "device", "reference")
# The files name no commit. These were the hub's when that release came out.
COMMITS = {
    "microsoft/resnet-50": "34c2154c194f829b11125337b98c8f5f9965ff19",
    "facebook/dinov2-small": "ed25f3a31f01632728cabb09d1542f84ab7b0056",
}


def description(stored: Stored) -> Description:
    specs = {spec["name"]: spec for spec in _with_needs(stored["stages"])}
    stages = tuple(map(_stage, specs.values()))
    models = {spec["backbone"]: spec["settings"]["model"] for spec in specs.values() if spec["backbone"]}
    origin = stored["trained_on"]
    return Description(
        task=stored["task"],
        classes=tuple(stored["classes"]),
        screening=stored["screening"],
        method=_method(stored["method"], stages),
        stages=stages,
        weights=tuple(_weights(backbone, model) for backbone, model in models.items()),
        longest_side=stored["longest_side"],
        seed=stored["seed"],
        trained_on=Origin(**{**origin, "marks": tuple(origin["marks"])}),
        conventions=CONVENTIONS,
    )


def templates(stored: Stored, members: Mapping[str, bytes]) -> dict[str, bytes]:
    registering = [spec for spec in _with_needs(stored["stages"]) if spec["module"] == "registered"]
    return {spec["name"]: members[f"pictures/{spec['settings']['reference']['image']}.png"] for spec in registering}


def with_threshold(about: Description, estimator: Any) -> Description:
    """Only the reference method had one, which its estimator held."""
    if not (about.screening and hasattr(estimator, "fusion_")):
        return about
    return replace(about, thresholds=(("at_95", estimator.fusion_.threshold_),))


def returns_prior(estimator: Any) -> bool:
    """These files hold no training rows to try. Two of their estimators can ignore the picture."""
    last = estimator[-1] if isinstance(estimator, Pipeline) else estimator
    if isinstance(last, DummyClassifier):
        return last.strategy not in ("stratified", "uniform")  # which draw their scores at random
    return hasattr(last, "fusion_") and not last.fusion_.weights_.any()


def update_estimator(estimator: Any) -> None:
    """Give a loaded estimator, and those inside it, the attributes of today's classes."""
    kind = f"{type(estimator).__module__}.{type(estimator).__name__}".removeprefix("cervibench.models.")
    if kind == "sklearn.pipeline.Pipeline":
        update_estimator(estimator[-1])
    elif kind == "network.FeedForward":
        estimator.batch_size, estimator.loss_points = None, 0
    elif kind in ("svm.GaussianSVM", "nearest.Neighbours"):
        estimator.class_weight = None
    elif kind == "selection.BestOf":
        update_estimator(estimator.winner_)
    elif kind == "reference.classifier.ReferenceClassifier":
        update_estimator(estimator.segmenter_)
        _update_fusion(estimator.fusion_)
    elif kind == "reference.segmenter.ReferenceSegmenter":
        estimator.number_ = 0
    elif kind == "finetune.FineTuned":
        estimator.architecture_ = (weights_folder(_weights("", estimator.model)) / "config.json").read_text("utf-8")
        estimator.normalisation_, estimator.side = (IMAGENET_MEAN, IMAGENET_STD), None
        estimator.predicts_in_bfloat16_ = estimator.bfloat16 and estimator.device == "cpu"


def _update_fusion(fusion: Any) -> None:
    """It held a scaler for each block, and its rows already scaled."""
    fusion.kernels_, fusion.numbers_ = {}, {}
    for number, (name, scaler) in enumerate(fusion.scalers_.items()):
        kernel = BlockKernel(fusion.width)
        kernel.mean_ = scaler.mean_[None]
        kernel.factor_ = np.sqrt(fusion.width / len(scaler.scale_)) / scaler.scale_[None]
        fusion.kernels_[name], fusion.numbers_[name] = kernel, number
        fusion.rows_[name] = (fusion.rows_[name] * scaler.scale_ + scaler.mean_)[:, None]


def _with_needs(specs: list[Stored]) -> Iterator[Stored]:
    for spec in specs:
        yield from _with_needs(spec["needs"])
        yield spec


def _stage(spec: Stored) -> Stage:
    settings, module = spec["settings"], spec["module"]
    if module == "own_features":
        return Stage(name=spec["name"], function=call(settings["function"], **settings["settings"]), own=True)

    kind = settings["function"] if module == "segmentation" else module
    arguments = {name: value for name, value in settings.items() if name not in NOT_ARGUMENTS}
    stage = Stage(
        name=spec["name"],
        function=call(f"cervibench.{FUNCTIONS[kind]}", **arguments, **AS_THEN.get(kind, {})),
        needs=tuple(need["name"] for need in spec["needs"]),
        pictures=tuple(spec["pictures"]),
        annotation=spec["annotation"] or "unused",
        backbone=spec["backbone"],
        template=Template() if module == "registered" else None,
    )
    if module == "segmentation":
        return replace(stage, outlines="every image" if stage.name == "nucleus" else "positive images")
    return stage


def _method(stored: Stored, stages: tuple[Stage, ...]) -> Method:
    drawn_by = {step: stage.name for stage in stages for step in stage.pictures}
    arrays: list[Picture | Value] = []
    for file in stored["files"]:
        kind, name, _ = file.split("/")
        if kind == "features":
            arrays += [Value("patches", name), Value("token", name)]
        else:
            arrays.append(Picture(name, drawn_by.get(name)))

    return Method(
        name=stored["name"],
        family=stored["family"],
        estimator=Estimator(call(stored["estimator"]["class"])),
        features=tuple(Features(name, tuple(values or ())) for name, values in stored["features"].items()),
        arrays=tuple(arrays),
        role=stored["role"],
        segments=stored["segments"],
        needs_annotation=stored["needs_annotation"],
        needs_boxes=stored["needs_boxes"],
        note=stored["note"],
    )


def _weights(backbone: str, model: str) -> Weights:
    return locate(backbone, f"{model}@{COMMITS[model]}" if model in COMMITS else model)
