"""Give ResNet-50 the original, the mask image, or one of nine mixes of their channels."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from cervibench.models.declare import best_of, classifier, shortened
from cervibench.settings import Amount, Count, Section, Settings, Several, Side
from cervibench.specs import LEAK_FREE, Estimator, Features, Method, Modality, Picture, Stage, Task, Trial, call
from cervibench.studies.declaration import Study

HERE = __package__
BACKBONE = "resnet50"
PUBLISHED_EPOCHS, PUBLISHED_SIDE = 200, 256
# In the order of the paper's Table 1.
MIXES = tuple(f"M{masked}+{kept}" for masked in "RGB" for kept in ("OG+OB", "OG+OR", "OB+OR"))
BOXED_INPUTS = ("mask_image", *MIXES)
# Each input's preprocessing step and its method.
INPUTS = {
    "square": "superposition_original",
    "mask_image": "superposition_mask",
    **{mix: f"superposition_{mix.replace('+', '_').lower()}" for mix in MIXES},
}
BEST = "superposition_best"


class Superposition(Section):
    mode: Literal["frozen", "finetune"]
    side: Side
    C: Amount
    epochs: Count
    batch_size: Several
    learning_rate: Amount
    bfloat16: bool

    @property
    def in_words(self) -> str:
        """For every table."""
        if self.mode == "frozen":
            words = ["frozen ResNet-50 with a trained head"]
        else:
            words = ["fine-tuned ResNet-50", shortened(self.epochs, PUBLISHED_EPOCHS)]
        if self.side != PUBLISHED_SIDE:
            words.append(f"{self.side} pixels a side")
        return ", ".join(filter(None, words))


def stages(own: Superposition, settings: Settings, modality: Modality) -> Iterator[Stage]:
    yield Stage(
        name="square",
        function=call(f"{HERE}.inputs:square", side=own.side, crop=modality == "colposcopy"),
        pictures=("square",),
    )
    yield Stage(
        name="superposed",
        function=call(f"{HERE}.inputs:superposed", side=own.side, mixes=MIXES),
        pictures=BOXED_INPUTS,
        annotation="boxes",
    )
    yield Stage(
        name="resnet50",
        function=call(f"{HERE}.features:pooled", steps=("square",)),
        needs=("square",),
        backbone=BACKBONE,
    )
    yield Stage(
        name="resnet50_superposed",
        function=call(f"{HERE}.features:pooled", steps=BOXED_INPUTS),
        needs=("superposed",),
        annotation="boxes",
        backbone=BACKBONE,
    )


def methods(own: Superposition, settings: Settings, task: Task | None) -> Iterator[Method]:
    frozen = own.mode == "frozen"
    estimator = classifier("logistic", C=own.C) if frozen else _fine_tuned(own, settings)
    for step, name in INPUTS.items():
        yield _method(own, task, name, estimator, (step,))

    best = best_of([estimator], blocks=len(MIXES), folds=settings.evaluation.inner_folds, tried=None if frozen else 1)
    yield _method(own, task, BEST, best, MIXES)


def _fine_tuned(own: Superposition, settings: Settings) -> Estimator:
    constructor = call(
        "cervibench.models.finetune:FineTuned",
        epochs=own.epochs,
        batch_size=own.batch_size,
        learning_rate=own.learning_rate,
        bfloat16=own.bfloat16,
        device=settings.device,
    )
    return Estimator(constructor)


def _method(own: Superposition, task: Task | None, name: str, estimator: Estimator, steps: tuple[str, ...]) -> Method:
    boxed = steps != ("square",)
    method = Method(
        name=name,
        family="superposition",
        estimator=estimator,
        headline=name == BEST,
        needs_annotation=boxed,
        needs_boxes=boxed,
        note=own.in_words,
    )
    if own.mode == "frozen":
        return replace(method, features=(Features("resnet50_superposed" if boxed else "resnet50", steps),))

    # Fine-tuning is so costly that it runs on the study's own task and folds only, in a job per input.
    return replace(
        method,
        family=name,
        arrays=tuple(Picture(step, "superposed" if boxed else "square") for step in steps),
        backbone=BACKBONE,
        trials=(Trial(task.name, LEAK_FREE),) if task else (),
    )


STUDY = Study(
    name="superposition",
    settings=Superposition,
    modality="colposcopy",
    tasks=("binary_outlined", "binary"),
    needs="the setting `positive` and an expert's boxes or masks",
    needs_boxes=True,
    stages=stages,
    feature_set="resnet50",
    methods=methods,
    reuses_fits=True,
)
