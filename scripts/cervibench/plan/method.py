"""How a method is declared."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cervibench.plan.settings import Settings

CLASSIFIERS = {
    "logistic": "sklearn.linear_model:LogisticRegression",
    "svm": "cervibench.models.svm:GaussianSVM",
    "knn": "cervibench.models.nearest:Neighbours",
}


@dataclass(frozen=True)
class Method:
    """An estimator and its input: the named values of some feature sets (None for all), or per-image `files`."""

    name: str
    family: str  # the methods of a family are fitted in one job
    estimator: Settings
    features: Mapping[str, Sequence[str] | None] = field(default_factory=dict)
    files: Sequence[str] = ()  # below the data set's folder, with {} for the image
    stages: Sequence[str] = ()  # the stages that write those files, or draw its overlays
    role: str = "paper"  # or control, general, reference, ablation, own
    segments: bool = False
    headline: bool = False  # takes part in the Friedman test
    needs_annotation: bool = False  # an expert's, at test time
    needs_boxes: bool = False  # on every image of the task
    only: Mapping[str, Sequence[str]] | None = None  # tasks and their protocols, if not all
    note: str = ""  # named wherever its figures appear


def estimator(name: str, scale: bool = False, candidates: Sequence[Settings] = (), **settings: Any) -> Settings:
    """Declare an estimator by "module:class". With `scale`, its features are standardised on the training rows."""
    return {"class": name, "settings": settings, "scale": scale, "candidates": list(candidates)}


def classifier(kind: str, **settings: Any) -> Settings:
    """One of the general classifiers, on standardised features."""
    if kind == "logistic":
        settings["max_iter"] = 1000
    return estimator(CLASSIFIERS[kind], True, **settings)


def best_of(config: Settings, candidates: Sequence[Settings], blocks: int, **settings: Any) -> Settings:
    folds = config["evaluation"]["inner_folds"]
    return estimator("cervibench.models.selection:BestOf", False, candidates, blocks=blocks, folds=folds, **settings)


def stored_mask(study: str, stage: str) -> Method:
    """A study's segmentation, which a stage has drawn."""
    model, files = estimator("cervibench.models.masks:StoredMask"), [f"preprocessed/{stage}/{{}}.png"]
    return Method(f"{study}_threshold", study, model, files=files, stages=[stage], segments=True, headline=True)


def classes_in(spec: Settings) -> Iterator[str]:
    yield spec["class"]
    for candidate in spec["candidates"]:
        yield from classes_in(candidate)


def shortened(count: int, full: int, unit: str = "epochs") -> str:
    return f"shortened training ({count:,} of {full:,} {unit})" if count < full else ""
