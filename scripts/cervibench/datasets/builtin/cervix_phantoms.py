"""Generated cervices."""

from cervibench.datasets.description import Description
from cervibench.datasets.generated import Phantoms
from cervibench.datasets.source import Source
from cervibench.settings import Settings

DESCRIPTION = Description(
    title="Cervix phantoms",
    about="generated pictures of the cervix, which say nothing about real ones",
)


def source(settings: Settings, addresses: None, downloads: str) -> Source:
    return Phantoms(
        modality="colposcopy", location=downloads, fetched=True, counts=settings.phantoms, seed=settings.seed
    )
