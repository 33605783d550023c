"""Register, give GLCM, grey-level and trinary features to an ANFIS, and segment the images that it calls abnormal."""

from collections.abc import Iterator
from typing import Annotated

from cervibench.models.declare import stored_mask
from cervibench.settings import IDENTIFYING, Amount, Angle, Byte, Count, Length, Levels, Section, Settings
from cervibench.specs import Estimator, Features, Method, Modality, Stage, Task, Template, call
from cervibench.studies.declaration import Study

HERE = __package__


class Anfis(Section):
    reference: Annotated[str | None, IDENTIFYING]
    min_confidence: Amount
    levels: Levels
    angle: Angle
    trinary_threshold: Byte
    rules: Count
    epochs: Count
    learning_rate: Amount
    ridge: Amount
    images: tuple[Length, Length]
    dark_threshold: Byte
    radius: Count


def stages(own: Anfis, settings: Settings, modality: Modality) -> Iterator[Stage]:
    yield Stage(
        name="registered",
        function=call(f"{HERE}.registration:registered", min_confidence=own.min_confidence),
        pictures=("registered",),
        template=Template(own.reference),
    )

    features = call(
        f"{HERE}.features:texture", levels=own.levels, angle=own.angle, trinary_threshold=own.trinary_threshold
    )
    yield Stage(name="anfis", function=features, needs=("registered",))

    yield Stage(
        name="dark_lesion",
        function=call(f"{HERE}.segmentation:lesion", threshold=own.dark_threshold, radius=own.radius),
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
        estimator=Estimator(anfis),
        features=(Features("anfis"),),
        outlined_by="dark_lesion",
        headline=True,
    )
    yield stored_mask("anfis_threshold", family="anfis", stage="dark_lesion")


STUDY = Study(
    name="anfis",
    settings=Anfis,
    modality="colposcopy",
    tasks=("binary",),
    needs="the setting `positive`",
    stages=stages,
    feature_set="anfis",
    methods=methods,
)
