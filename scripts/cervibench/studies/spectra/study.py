"""Give each of five texture spectra to a nearest-prototype classifier and to a network."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from cervibench.models.declare import network, shortened
from cervibench.settings import Amount, Byte, Count, Length, Section, Settings, Several, StudySection
from cervibench.specs import Estimator, Features, Method, Modality, Stage, Task, call
from cervibench.studies.declaration import KeyFigure, Paper, PaperData, Study
from cervibench.wording import Term

HERE = __package__
FEATURES_IN_WORDS = Term("texture spectra", "five histograms of the patterns that neighbouring pixels form")
SPECTRA = {"lbp": "LBP", "oc_lbp": "OC-LBP", "cs_ltp": "CS-LTP", "ics_ts": "ICS-TS", "ccr": "CCR"}
PATTERNS = {
    "lbp": "local binary patterns",
    "oc_lbp": "local binary patterns in two sets of four directions",
    "cs_ltp": "three-valued patterns of opposite neighbours",
    "ics_ts": "centre-symmetric texture units",
    "ccr": "black-and-white patterns of 3×3 pixels",
}
PUBLISHED_EPOCHS = 20_000
DEPTHS = (1, 3, 5)  # of the ablation


class PerSpectrum[T](Section):
    lbp: T
    oc_lbp: T
    cs_ltp: T
    ics_ts: T
    ccr: T

    def __getitem__(self, spectrum: str) -> T:
        return getattr(self, spectrum)


class Counts(PerSpectrum[Count]):
    pass


class BatchSizes(PerSpectrum[Count | None]):
    pass


class Draws(PerSpectrum[Annotated[int, Field(ge=0)]]):
    pass


class Schedule(Section):
    epochs: Count
    learning_rate: Amount


class ShortSchedule(Section):
    epochs: Counts
    learning_rate: Amount


class Spectra(StudySection):
    size: tuple[Length, Length]
    threshold: Byte
    sub_images: Annotated[int, Field(ge=1, le=1_000_000)]
    sub_image_side: Length
    hidden_layers: Counts
    images_per_type: Several
    draws: Count
    network_draws: Draws
    batch_size: BatchSizes
    network_inputs: Literal["standardised", "counts"]
    as_published: Schedule
    ablation: Schedule
    leak_free: ShortSchedule


def stages(own: Spectra, settings: Settings, modality: Modality) -> Iterator[Stage]:
    size = own.size if modality == "colposcopy" else None
    whole = call(f"{HERE}.features:of_whole_picture", size=size, threshold=own.threshold)
    yield Stage(name="spectra", function=whole, histograms=tuple(SPECTRA))

    averaged = call(
        f"{HERE}.features:of_sub_images",
        size=size,
        threshold=own.threshold,
        sub_images=own.sub_images,
        sub_image_side=own.sub_image_side,
        seed=settings.seed,
    )
    yield Stage(name="sub_images", function=averaged)


def methods(own: Spectra, settings: Settings, task: Task | None) -> Iterator[Method]:
    for name in SPECTRA:
        yield Method(
            name=f"spectra_prototype_{name}",
            family="spectra",
            title=f"Nearest {SPECTRA[name]} spectrum",
            about=f"a rule that calls the class with the nearest mean histogram of {PATTERNS[name]}",
            estimator=Estimator(call("cervibench.models.nearest:Prototypes")),
            features=(Features("sub_images", (name,)),),
            headline=name == "lbp",
        )
    for name in SPECTRA:
        epochs, rate = own.leak_free.epochs[name], own.leak_free.learning_rate
        yield Method(
            name=f"spectra_network_{name}",
            family="spectra",
            title=f"Network on {SPECTRA[name]} spectrum",
            about=f"a small neural network, given a histogram of {PATTERNS[name]}",
            estimator=network(hidden_layers=own.hidden_layers[name], epochs=epochs, learning_rate=rate),
            features=(Features("spectra", (name,)),),
            note=shortened(epochs, PUBLISHED_EPOCHS),
        )


def in_brief(own: Spectra) -> str:
    size = own.batch_size.cs_ltp
    return f"{f'batches of {size}' if size else 'full batches'} for the narrow networks"


STUDY = Study(
    name="spectra",
    paper=Paper(
        authors="Aguilar-Santiago et al.",
        year=2023,
        subject="five texture spectra in photographs of the cervix",
        published_in="Applied Sciences 13(14) 8292, doi:10.3390/app13148292",
        items={"LBP, statistical": "recognising photographs by their local binary patterns"},
    ),
    settings=Spectra,
    modality="colposcopy",
    tasks=("grade", "binary"),
    needs="two classes or more",
    paper_data=PaperData("iarc", task="zone"),
    stages=stages,
    feature_set="spectra",
    features=FEATURES_IN_WORDS,
    methods=methods,
    in_brief=in_brief,
    key_figures=(
        KeyFigure("LBP, statistical", "accuracy"),
        KeyFigure("LBP, network", "accuracy"),
        KeyFigure("CS-LTP, network", "accuracy"),
        KeyFigure("ICS-TS, network", "accuracy"),
    ),
)
