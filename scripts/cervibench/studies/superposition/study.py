"""Give ResNet-50 the original, the mask image, or one of nine mixes of their channels."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from cervibench.backbones.naming import Slot
from cervibench.models.declare import best_of, classifier, shortened
from cervibench.settings import Amount, Count, Settings, Several, Side, StudySection
from cervibench.specs import LEAK_FREE, Estimator, Features, Method, Modality, Picture, Stage, Task, Trial, call
from cervibench.studies.declaration import KeyFigure, Paper, Study
from cervibench.wording import Term

HERE = __package__
BACKBONE = "resnet50"
SLOT = Slot(
    BACKBONE,
    "microsoft/resnet-50",
    "ResNet-50",
    traits=(("model_type", "resnet"), ("layer_type", "bottleneck"), ("depths", [3, 4, 6, 3])),
    citation="He, Zhang, Ren and Sun (2016), Deep Residual Learning for Image Recognition, CVPR",
)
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
Mix = Annotated[str, Field(pattern=r"^M[RGB]\+(OG\+OB|OG\+OR|OB\+OR)$")]


class Superposition(StudySection):
    mode: Literal["frozen", "finetune"]
    side: Side
    mixes: Annotated[tuple[Mix, ...], Field(min_length=1)] | None
    averaging: Literal["folds", "pooled"]
    C: Amount
    epochs: Count
    batch_size: Several
    learning_rate: Amount
    bfloat16: bool

    @property
    def tried(self) -> tuple[str, ...]:
        return tuple(mix for mix in MIXES if self.mixes is None or mix in self.mixes)

    @property
    def items(self) -> dict[str, str]:
        """Each item of the paper's tables that runs, and its method. Of one mix there is no best to pick."""
        best = BEST if len(self.tried) > 1 else INPUTS[self.tried[0]]
        compared = {"original": INPUTS["square"], "mask image": INPUTS["mask_image"], "best of the nine": best}
        return compared | {mix: INPUTS[mix] for mix in self.tried}

    def in_words(self, network: str) -> str:
        """For every table."""
        if self.mode == "frozen":
            words = [f"frozen {network} with a trained head, a substitute for fine-tuning"]
        else:
            words = [f"fine-tuned {network}", shortened(self.epochs, PUBLISHED_EPOCHS)]
        if self.side != PUBLISHED_SIDE:
            words.append(f"{self.side} pixels a side")
        if self.tried != MIXES:
            words.append(f"{len(self.tried)} of the nine mixes")
        return ", ".join(filter(None, words))


def stages(own: Superposition, settings: Settings, modality: Modality) -> Iterator[Stage]:
    yield Stage(
        name="square",
        function=call(f"{HERE}.inputs:square", side=own.side, crop=modality == "colposcopy"),
        pictures=("square",),
        keeps_pictures=own.mode == "finetune",
    )
    yield Stage(
        name="superposed",
        function=call(f"{HERE}.inputs:superposed", side=own.side, mixes=MIXES),
        pictures=BOXED_INPUTS,
        keeps_pictures=own.mode == "finetune",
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
    note = own.in_words(SLOT.in_words(settings.backbones))
    for step in ("square", "mask_image", *own.tried):
        yield replace(_method(own, task, INPUTS[step], estimator, (step,)), note=note)

    if len(own.tried) > 1:
        folds = settings.evaluation.inner_folds
        best = best_of([estimator], blocks=len(own.tried), folds=folds, tried=None if frozen else 1)
        yield replace(_method(own, task, BEST, best, own.tried), note=note)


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
    shown = _in_words(steps)
    method = Method(
        name=name,
        family="superposition",
        title=f"Network on {shown.title}",
        about=f"a pretrained neural network, given {shown.about}",
        estimator=estimator,
        headline=name == own.items["best of the nine"],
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


def _in_words(steps: tuple[str, ...]) -> Term:
    mix = "one colour channel that is black outside the expert's boxes, and two that are whole"
    if len(steps) > 1:
        return Term("the best channel mix", f"{mix}; the mix is picked on the training images")
    plain = {
        "square": Term("the plain picture", "the picture's central square"),
        "mask_image": Term("the masked picture", "only what lies within the expert's boxes"),
    }
    return plain.get(steps[0], Term(f"the mix {steps[0]}", mix))


def in_brief(own: Superposition) -> str:
    network = "frozen substitute" if own.mode == "frozen" else "fine-tuned"
    return f"{network}, {'mean of the folds' if own.averaging == 'folds' else 'folds pooled'}"


STUDY = Study(
    name="superposition",
    paper=Paper(
        authors="Kim et al.",
        year=2022,
        subject="mixing an expert's acetowhite mask into the colour channels of photographs",
        published_in="Sensors 22(9) 3564, doi:10.3390/s22093564",
        items={"best of the nine": "telling abnormal photographs from normal ones with the best of nine mixes"},
    ),
    settings=Superposition,
    modality="colposcopy",
    tasks=("binary_outlined", "binary"),
    needs="the setting `positive` and an expert's boxes or masks",
    needs_boxes=True,
    stages=stages,
    feature_set="resnet50",
    slot=SLOT,
    methods=methods,
    in_brief=in_brief,
    key_figures=(
        KeyFigure("best of the nine", "accuracy"),
        KeyFigure("MR+OB+OR", "accuracy"),
        KeyFigure("mask image", "accuracy"),
        KeyFigure("original", "accuracy"),
    ),
    on_shared_folds=True,
)
