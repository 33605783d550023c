"""Generated cells."""

from cervibench.datasets.generated import Phantoms
from cervibench.datasets.source import Source
from cervibench.settings import Settings


def source(settings: Settings, addresses: None, downloads: str) -> Source:
    return Phantoms(modality="cytology", location=downloads, fetched=True, counts=settings.phantoms, seed=settings.seed)
