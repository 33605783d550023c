"""Generated cells."""

from cervibench.datasets.description import Description
from cervibench.datasets.generated import Phantoms
from cervibench.datasets.source import Source
from cervibench.settings import Settings

DESCRIPTION = Description(
    title="Cell phantoms",
    about="generated pictures of cells, which say nothing about real ones",
)


def source(settings: Settings, addresses: None, downloads: str) -> Source:
    return Phantoms(modality="cytology", location=downloads, fetched=True, counts=settings.phantoms, seed=settings.seed)
