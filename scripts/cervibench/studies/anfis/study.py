"""Register, give GLCM, grey-level and trinary features to an ANFIS, and segment the images that it calls abnormal."""

from collections.abc import Iterator
from typing import Annotated, Literal

from cervibench.models.declare import stored_mask
from cervibench.settings import IDENTIFYING, Amount, Angle, Byte, Count, Length, Levels, Settings, StudySection
from cervibench.specs import Estimator, Features, Method, Modality, Stage, Task, Template, call
from cervibench.studies.declaration import KeyFigure, Paper, Study
from cervibench.wording import Term

HERE = __package__
FEATURES_IN_WORDS = Term(
    "grey-level statistics", "statistics of brightness and texture, once the picture is aligned with a fixed one"
)
CLASSES = ("benign", "malignant")  # the paper's names
GLCM_FEATURES = ("contrast", "correlation", "energy", "homogeneity")


class Anfis(StudySection):
    reference: Annotated[str | None, IDENTIFYING]
    registration: Literal["translation", "gated"]
    min_confidence: Amount
    cooccurrence: Literal["pairs", "picture"]
    levels: Levels
    angle: Angle
    trinary_threshold: Byte
    rules: Count
    epochs: Count
    learning_rate: Amount
    ridge: Amount
    images: tuple[Length, Length]
    scored_on: Literal["training", "others"]
    draws: Count
    dark_threshold: Byte
    radius: Count
    lesion: Literal["inner", "all"]


def stages(own: Anfis, settings: Settings, modality: Modality) -> Iterator[Stage]:
    yield Stage(
        name="registered",
        function=call(
            f"{HERE}.registration:registered", registration=own.registration, min_confidence=own.min_confidence
        ),
        pictures=("registered",),
        template=Template(own.reference),
    )

    features = call(
        f"{HERE}.features:texture",
        cooccurrence=own.cooccurrence,
        levels=own.levels,
        angle=own.angle,
        trinary_threshold=own.trinary_threshold,
    )
    yield Stage(name="anfis", function=features, needs=("registered",))

    yield Stage(
        name="dark_lesion",
        function=call(
            f"{HERE}.segmentation:lesion", threshold=own.dark_threshold, radius=own.radius, lesion=own.lesion
        ),
        pictures=("dark_lesion", "dark_lesion_overlay"),
        outlines="positive images",
    )


def methods(own: Anfis, settings: Settings, task: Task | None) -> Iterator[Method]:
    anfis = call(
        "cervibench.models.anfis:ANFISClassifier",
        rules=own.rules,
        epochs=own.epochs,
        learning_rate=own.learning_rate,
        ridge=own.ridge,
    )
    yield Method(
        name="anfis",
        family="anfis",
        title="Neuro-fuzzy classifier",
        about=f"a set of learnt fuzzy rules (ANFIS), given {FEATURES_IN_WORDS.about}",
        estimator=Estimator(anfis),
        features=(Features("anfis"),),
        outlined_by="dark_lesion",
        headline=True,
    )
    about = "a rule that outlines what is darker than a fixed grey level, and learns nothing"
    yield stored_mask("anfis_threshold", family="anfis", stage="dark_lesion", title="Dark threshold", about=about)


def in_brief(own: Anfis) -> str:
    registration = "always translated" if own.registration == "translation" else "registered at a strong peak"
    return f"{registration}, scored on {'the training' if own.scored_on == 'training' else 'other'} images"


STUDY = Study(
    name="anfis",
    paper=Paper(
        authors="Jaya and Kumar",
        year=2018,
        subject="a neuro-fuzzy classifier for photographs of the cervix",
        published_in="PubMed Central PMC6318403",
        items={"per image": "telling abnormal photographs from normal ones"},
    ),
    settings=Anfis,
    modality="colposcopy",
    tasks=("binary",),
    needs="the setting `positive`",
    stages=stages,
    feature_set="anfis",
    features=FEATURES_IN_WORDS,
    methods=methods,
    in_brief=in_brief,
    key_figures=(
        KeyFigure("per image", "balanced_accuracy"),
        KeyFigure("per pixel", "accuracy"),
        KeyFigure("benign", "contrast"),
    ),
)
