"""Equalise, transform, give four kinds of features to a network, and segment the images that it calls abnormal."""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from cervibench.models.declare import network, stored_mask
from cervibench.settings import Amount, Count, Levels, Section, Settings, Text
from cervibench.specs import Features, Method, Modality, Stage, Task, call
from cervibench.studies.declaration import PaperData, Study

HERE = __package__


class AblationRow(NamedTuple):
    title: str  # in the paper's Table 3
    method: str
    features: tuple[str, ...]


ABLATION = (
    AblationRow("GLRLM", "ridgelet_glrlm", ("glrlm",)),
    AblationRow("GLRLM+FRT", "ridgelet_glrlm_frt", ("glrlm", "ridgelet")),
    AblationRow("GLRLM+FRT+MIF", "ridgelet_glrlm_frt_mif", ("glrlm", "ridgelet", "legendre", "hu")),
    AblationRow("GLRLM+FRT+MIF+ELTP", "ridgelet", ("glrlm", "ridgelet", "legendre", "hu", "eltp")),
)


class Ridgelet(Section):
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


def stages(own: Ridgelet, settings: Settings, modality: Modality) -> Iterator[Stage]:
    yield Stage(name="ahe", function=call(f"{HERE}.enhancement:equalized", window=own.window), pictures=("ahe",))

    transform = {"prime": own.prime, "wavelet": own.wavelet, "wavelet_levels": own.wavelet_levels}
    yield Stage(
        name="coefficients",
        function=call(f"{HERE}.transform:coefficients", **transform),
        needs=("ahe",),
        pictures=("coefficients",),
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

    yield Stage(
        name="bright_lesion",
        function=call(f"{HERE}.segmentation:lesion", sigma=own.sigma, radius=own.radius),
        pictures=("bright_lesion", "bright_lesion_overlay"),
        outlines="positive images",
    )


def methods(own: Ridgelet, settings: Settings, task: Task | None) -> Iterator[Method]:
    for row in ABLATION:
        yield Method(
            name=row.method,
            family="ridgelet",
            estimator=network(hidden_units=own.hidden_units, epochs=own.epochs, learning_rate=own.learning_rate),
            features=(Features("ridgelet", row.features),),
            outlined_by="bright_lesion",
            headline=row == ABLATION[-1],
        )
    yield stored_mask("ridgelet_threshold", family="ridgelet", stage="bright_lesion")


STUDY = Study(
    name="ridgelet",
    settings=Ridgelet,
    modality="colposcopy",
    tasks=("binary",),
    needs="the setting `positive`",
    paper_data=PaperData("iarc"),
    stages=stages,
    feature_set="ridgelet",
    methods=methods,
)
