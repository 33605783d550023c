"""The declaration of the reference method and of its ablation. `models.reference` holds its estimators."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from cervibench.backbones.naming import Slot
from cervibench.baselines import general
from cervibench.datasets.summary import Summary
from cervibench.models.declare import shortened
from cervibench.models.reference.parts import MEASURES, VIEWS
from cervibench.settings import Section, Settings, Several
from cervibench.specs import CLINICAL, ORIGINAL, Estimator, Method, Modality, Picture, Stage, Trial, Value, call

NAME, BACKBONE = "reference", "dinov2"
SLOT = Slot(BACKBONE, "facebook/dinov2-small", "DINOv2-small", traits=(("model_type", "dinov2"), ("hidden_size", 384)))
FULL_STEPS = 200
SCENE: tuple[Picture | Value, ...] = (
    Picture(ORIGINAL),
    *(Value(name, BACKBONE) for name in ("patch_codes", "token", "layers", "patch_steps")),
)
CLASSIFIER = "cervibench.models.reference.classifier:ReferenceClassifier"
SEGMENTER = "cervibench.models.reference.segmenter:ReferenceSegmenter"


class Reference(Section):
    enabled: bool
    ablation: bool
    steps: Annotated[int, Field(ge=20)]


class Grid(Section):
    columns: Several
    rows: Several


class Grids(Section):
    colposcopy: Grid
    cytology: Grid


class SettingsWithReference(Settings):
    reference: Reference
    dinov2_input: Grids


def stage(settings: SettingsWithReference, modality: Modality) -> Stage:
    grid = settings.dinov2_input.colposcopy if modality == "colposcopy" else settings.dinov2_input.cytology
    function = call(
        "cervibench.baselines.reference_views:views", modality=modality, columns=grid.columns, rows=grid.rows
    )
    return Stage(name=BACKBONE, function=function, backbone=BACKBONE)


def methods(settings: SettingsWithReference, summary: Summary) -> Iterator[Method]:
    if settings.reference.enabled:
        for method in _reference(settings.reference, summary):
            yield method.noting(SLOT.note(settings.backbones))
        yield from general.on_slot(settings, SLOT, family=BACKBONE)


def _reference(settings: Reference, summary: Summary) -> Iterator[Method]:
    """`reference` both classifies and segments, so it is declared once for each kind of task."""
    cells = summary.modality == "cytology"
    masked = summary.segmentation is not None
    short = shortened(settings.steps, FULL_STEPS, "steps") if cells else ""

    def declare(name: str, estimator: str, **changes: Any) -> Method:
        segmenting = estimator == SEGMENTER or set(MEASURES) & set(changes["parts"])
        return Method(
            name=name,
            family=NAME,
            estimator=Estimator(call(estimator, modality=summary.modality, steps=settings.steps, **changes)),
            arrays=SCENE,
            role="reference" if name == NAME else "ablation",
            segments=estimator == SEGMENTER,
            headline=name == NAME,
            note=short if segmenting else "",
        )

    reference = declare(NAME, CLASSIFIER, parts=VIEWS)
    yield reference
    yield declare(NAME, SEGMENTER)
    if summary.clinical:
        yield replace(reference, name=f"{NAME}_with_{CLINICAL}", clinical=summary.clinical)
    if not settings.ablation:
        return

    for view in VIEWS:
        yield declare(f"{NAME}_without_{view}", CLASSIFIER, parts=tuple(other for other in VIEWS if other != view))
    if masked:
        # Other tasks have other training images, and would each need segmenters of their own.
        tasks = [task for task in summary.tasks if task.name in ("binary", "grade")]
        trials = tuple(Trial(task.name, protocol) for task in tasks for protocol in task.protocols)
        yield replace(declare(f"{NAME}_with_segmenter", CLASSIFIER, parts=VIEWS + MEASURES), trials=trials)
    if cells:
        yield declare(f"{NAME}_without_refinement", SEGMENTER, refine=False)
