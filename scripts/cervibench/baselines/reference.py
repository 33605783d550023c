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
from cervibench.wording import listed

TITLE = "Benchmark baseline"
NAME, BACKBONE = "reference", "dinov2"
SLOT = Slot(
    BACKBONE,
    "facebook/dinov2-small",
    "DINOv2-small",
    traits=(("model_type", "dinov2"), ("hidden_size", 384)),
    citation="Oquab et al. (2024), DINOv2: Learning Robust Visual Features without Supervision, TMLR",
)
FULL_STEPS = 200
VIEWS_IN_WORDS = {"whole": "the whole picture", "focus": "the salient region"}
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
        for method in _reference(settings.reference, summary, SLOT.in_words(settings.backbones)):
            yield method.noting(SLOT.note(settings.backbones))
        yield from general.on_slot(settings, SLOT, family=BACKBONE)


def _reference(settings: Reference, summary: Summary, network: str) -> Iterator[Method]:
    """`reference` both classifies and segments, so it is declared once for each kind of task."""
    cells = summary.modality == "cytology"
    masked = summary.segmentation is not None
    short = shortened(settings.steps, FULL_STEPS, "steps") if cells else ""

    def declare(estimator: str, about: str, variant: str = "", **changes: Any) -> Method:
        segmenting = estimator == SEGMENTER or set(MEASURES) & set(changes["parts"])
        return Method(
            name=f"{NAME}_{variant}" if variant else NAME,
            family=NAME,
            title=f"Baseline {variant.replace('_', ' ')}" if variant else TITLE,
            about=about,
            estimator=Estimator(call(estimator, modality=summary.modality, steps=settings.steps, **changes)),
            arrays=SCENE,
            role="ablation" if variant else "reference",
            segments=estimator == SEGMENTER,
            headline=not variant,
            note=short if segmenting else "",
        )

    ours = "the benchmark's own method, to compare others with"
    seen = f"{network}, a pretrained neural network that is not trained further"
    reference = declare(CLASSIFIER, f"{ours}: kernel ridge regression on four layers of {seen}", parts=VIEWS)
    yield reference
    outliner = "two small networks that outline the nucleus" if cells else "a linear model that outlines the lesion"
    yield declare(SEGMENTER, f"{ours}: {outliner} from the last layer of {seen}")
    if summary.clinical:
        yield replace(
            reference,
            name=f"{NAME}_with_{CLINICAL}",
            title="Baseline with clinical data",
            about=f"the benchmark baseline, also given {listed(column.name for column in summary.clinical)}",
            clinical=summary.clinical,
        )
    if not settings.ablation:
        return

    for view in VIEWS:
        about = f"the benchmark baseline without its summary of {VIEWS_IN_WORDS[view]}"
        without = declare(CLASSIFIER, about, f"without_{view}", parts=tuple(other for other in VIEWS if other != view))
        yield replace(without, title=f"Baseline without {VIEWS_IN_WORDS[view]}")
    if masked:
        # Other tasks have other training images, and would each need segmenters of their own.
        tasks = [task for task in summary.tasks if task.name in ("binary", "grade")]
        trials = tuple(Trial(task.name, protocol) for task in tasks for protocol in task.protocols)
        about = "the benchmark baseline, also given measurements of the outlines that it draws"
        yield replace(declare(CLASSIFIER, about, "with_segmenter", parts=VIEWS + MEASURES), trials=trials)
    if cells:
        about = "the benchmark baseline without the network that refines the nucleus's edge"
        yield declare(SEGMENTER, about, "without_refinement", refine=False)
