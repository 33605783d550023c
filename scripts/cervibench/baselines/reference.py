"""The declaration of the reference method and of its ablation. `models.reference` holds its estimators."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from cervibench.baselines import general
from cervibench.datasets.summary import Summary
from cervibench.models.declare import shortened
from cervibench.settings import Section, Settings, Several
from cervibench.specs import CLINICAL, ORIGINAL, Estimator, Method, Modality, Picture, Stage, Value, call

NAME, BACKBONE = "reference", "dinov2"
FULL_STEPS = 200
PARTS = ("shape", "texture", "embedding")
SCENE = (Picture(ORIGINAL), Value("patches", BACKBONE), Value("token", BACKBONE))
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
    function = call("cervibench.baselines.embeddings:patch_grid", columns=grid.columns, rows=grid.rows)
    return Stage(name=BACKBONE, function=function, backbone=BACKBONE)


def methods(settings: SettingsWithReference, summary: Summary) -> Iterator[Method]:
    if settings.reference.enabled:
        yield from _reference(settings.reference, summary)
        yield from general.methods(settings.classifiers, BACKBONE, family=BACKBONE)


def _reference(settings: Reference, summary: Summary) -> Iterator[Method]:
    """`reference` both classifies and segments, so it is declared once for each kind of task."""
    cells = summary.modality == "cytology"
    masked = summary.segmentation is not None
    note = shortened(settings.steps, FULL_STEPS, "steps") if cells else ""
    if not masked:
        note = "too few masks to learn from: the region is the whole picture"

    def declare(name: str, estimator: str, **changes: Any) -> Method:
        return Method(
            name=name,
            family=NAME,
            estimator=Estimator(call(estimator, modality=summary.modality, steps=settings.steps, **changes)),
            arrays=SCENE,
            role="reference" if name == NAME else "ablation",
            segments=estimator == SEGMENTER,
            headline=name == NAME,
            note=note,
        )

    # On photographs the embedding mostly recognises the patient, so it is left out where there is a lesion to measure.
    parts = PARTS if cells or not masked else PARTS[:2]
    reference = declare(NAME, CLASSIFIER, segmenting=masked, parts=parts)
    yield reference
    yield declare(NAME, SEGMENTER)
    if summary.clinical:
        yield replace(reference, name=f"{NAME}_with_{CLINICAL}", clinical=summary.clinical)
    if not settings.ablation:
        return

    for part in PARTS:
        name = f"{NAME}_{'without' if part in parts else 'with'}_{part}"
        yield declare(name, CLASSIFIER, segmenting=masked, parts=tuple(sorted(set(parts) ^ {part})))
    if masked:
        yield declare(f"{NAME}_without_segmenter", CLASSIFIER, segmenting=False, parts=PARTS)
    if cells:
        yield declare(f"{NAME}_without_refinement", SEGMENTER, refine=False)
