"""Equalise, transform, give four kinds of features to a network, and segment the images that it calls abnormal."""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from cervibench.models.declare import network, stored_mask
from cervibench.settings import Amount, Count, Levels, Settings, StudySection, Text
from cervibench.specs import Features, Method, Modality, Stage, Task, call
from cervibench.studies.declaration import KeyFigure, Paper, PaperData, Study
from cervibench.wording import Term

HERE = __package__
FEATURES_IN_WORDS = Term(
    "ridgelet features", "run lengths, ridgelets, moments and ternary patterns of the equalised picture"
)


class AblationRow(NamedTuple):
    title: str  # in the paper's Table 3
    method: str
    features: tuple[str, ...]
    in_words: str


ABLATION = (
    AblationRow("GLRLM", "ridgelet_glrlm", ("glrlm",), "run lengths"),
    AblationRow("GLRLM+FRT", "ridgelet_glrlm_frt", ("glrlm", "ridgelet"), "run lengths and ridgelets"),
    AblationRow(
        "GLRLM+FRT+MIF",
        "ridgelet_glrlm_frt_mif",
        ("glrlm", "ridgelet", "legendre", "hu"),
        "run lengths, ridgelets and moments",
    ),
    AblationRow(
        "GLRLM+FRT+MIF+ELTP",
        "ridgelet",
        ("glrlm", "ridgelet", "legendre", "hu", "eltp"),
        "run lengths, ridgelets, moments and ternary patterns",
    ),
)


def with_whole_method[T](by_item: dict[str, T]) -> dict[str, T]:
    """Tables 2 and 4 are of the ablation's last row."""
    last = f"{ABLATION[-1].title}, "
    return by_item | {item.removeprefix(last): value for item, value in by_item.items() if item.startswith(last)}


class Ridgelet(StudySection):
    enhancement: Literal["ahe", "global", "none"]
    window: Literal[3, 5, 7, 9, 11, 13, 15]
    prime: Annotated[int, Field(ge=31)]
    wavelet: Text
    wavelet_levels: Count
    directions: Count
    features_from: Literal["enhanced", "coefficients"]
    levels: Levels
    moment_order: Count
    hidden_units: Count
    epochs: Count
    learning_rate: Amount
    sigma: Amount
    radius: Count
    morphology: Literal["opening", "closing"]
    draws: Count


def stages(own: Ridgelet, settings: Settings, modality: Modality) -> Iterator[Stage]:
    enhance = call(f"{HERE}.enhancement:equalized", enhancement=own.enhancement, window=own.window)
    yield Stage(name="ahe", function=enhance, pictures=("ahe",), keeps_pictures=True)

    transform = {"prime": own.prime, "wavelet": own.wavelet, "wavelet_levels": own.wavelet_levels}
    yield Stage(
        name="coefficients",
        function=call(f"{HERE}.transform:coefficients", **transform),
        needs=("ahe",),
        pictures=("coefficients",),
        keeps_pictures=True,
    )

    features = call(
        f"{HERE}.features:four_kinds",
        **transform,
        directions=own.directions,
        features_from=own.features_from,
        levels=own.levels,
        moment_order=own.moment_order,
    )
    yield Stage(name="ridgelet", function=features, needs=("ahe", "coefficients"), histograms=("eltp",))

    # In a picture of a cell, the bright side is the slide.
    segment = call(
        f"{HERE}.segmentation:lesion",
        sigma=own.sigma,
        bright=modality == "colposcopy",
        morphology=own.morphology,
        radius=own.radius,
    )
    yield Stage(
        name="bright_lesion",
        function=segment,
        pictures=("bright_lesion", "bright_lesion_overlay"),
        outlines="positive images",
    )


def methods(own: Ridgelet, settings: Settings, task: Task | None) -> Iterator[Method]:
    for row in ABLATION:
        yield Method(
            name=row.method,
            family="ridgelet",
            title="Ridgelet network" if row == ABLATION[-1] else f"Network on {row.in_words}",
            about=f"a small neural network, given {row.in_words} of the equalised picture",
            estimator=network(hidden_units=own.hidden_units, epochs=own.epochs, learning_rate=own.learning_rate),
            features=(Features("ridgelet", row.features),),
            outlined_by="bright_lesion",
            headline=row == ABLATION[-1],
        )
    about = "a rule that outlines one side of a threshold on the smoothed grey picture, and learns nothing"
    yield stored_mask(
        "ridgelet_threshold", family="ridgelet", stage="bright_lesion", title="Brightness threshold", about=about
    )


def in_brief(own: Ridgelet) -> str:
    enhancement = {"ahe": f"AHE in a {own.window}×{own.window} window", "global": "global equalisation"}
    return f"{enhancement.get(own.enhancement, 'no equalisation')}, {own.morphology}"


STUDY = Study(
    name="ridgelet",
    paper=Paper(
        authors="Srinivasan et al.",
        year=2023,
        subject="ridgelet and texture features in photographs of the cervix",
        published_in="Diagnostics 13(3) 548, doi:10.3390/diagnostics13030548",
        items={
            "per pixel": "marking the pixels of a lesion",
            "per image": "telling abnormal photographs from normal ones",
        },
    ),
    settings=Ridgelet,
    modality="colposcopy",
    tasks=("binary",),
    needs="the setting `positive`",
    paper_data=PaperData("iarc"),
    stages=stages,
    feature_set="ridgelet",
    features=FEATURES_IN_WORDS,
    methods=methods,
    in_brief=in_brief,
    key_figures=(
        KeyFigure("per pixel", "accuracy"),
        KeyFigure("per pixel", "dice"),
        KeyFigure("per image", "accuracy"),
    ),
)
