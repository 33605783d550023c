"""From a data set's name to its source."""

import importlib
import pkgutil
from functools import cache
from types import ModuleType

from cervibench.datasets import builtin
from cervibench.datasets.own.folders import Folders
from cervibench.datasets.own.iarc import Iarc
from cervibench.datasets.own.sheet import Sheet
from cervibench.datasets.source import Source
from cervibench.paths import Paths
from cervibench.settings import OwnData, Settings


@cache
def built_in() -> dict[str, ModuleType]:
    names = [module.name for module in pkgutil.iter_modules(builtin.__path__)]
    return {name: importlib.import_module(f"{builtin.__name__}.{name}") for name in names}


def default_datasets(listed: list[str]) -> list[str]:
    """Those of the `listed` built-in sets that run where the settings name none."""
    return [name for name in listed if getattr(built_in()[name], "BY_DEFAULT", False)]


def source_of(name: str, settings: Settings, paths: Paths) -> Source:
    if name in settings.datasets:
        return own_source(settings.datasets[name])
    addresses = getattr(settings.sources, name, None)
    return built_in()[name].source(settings, addresses, paths.downloads.format(dataset=name))


def own_source(own: OwnData) -> Source:
    modality = own.modality or "colposcopy"
    if own.samples:
        return Sheet(modality=modality, location=own.samples, coco=own.coco, note=own.note, positive=own.positive)
    if own.iarc:
        return Iarc(modality=modality, location=own.iarc, coco=own.coco, note=own.note)
    return Folders(
        modality=modality,
        location=str(own.folder),
        coco=own.coco,
        note=own.note,
        positive=own.positive,
        patient_pattern=own.patient_pattern,
    )
