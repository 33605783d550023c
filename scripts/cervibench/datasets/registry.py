"""From a data set's name to its source."""

import importlib
import pkgutil
from functools import cache
from types import ModuleType
from typing import Any

from cervibench.datasets import builtin
from cervibench.datasets.columns import Uses
from cervibench.datasets.description import Description
from cervibench.datasets.listing import MaskValues
from cervibench.datasets.own.folders import Folders
from cervibench.datasets.own.iarc import Iarc
from cervibench.datasets.own.sheet import Sheet
from cervibench.datasets.source import Source
from cervibench.datasets.spelling import plain
from cervibench.paths import Paths
from cervibench.settings import MaskValue, OneOrMore, OwnData, Settings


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


def description_of(name: str, settings: Settings) -> Description:
    if name not in settings.datasets:
        return built_in()[name].DESCRIPTION
    cells = settings.datasets[name].modality == "cytology"
    return Description(title=name, about="cytology images" if cells else "photographs of the cervix", own=True)


def own_source(own: OwnData) -> Source:
    values = MaskValues(**{role: _several(value) for role, value in own.mask_values}) if own.mask_values else None
    common: dict[str, Any] = {"modality": own.modality or "colposcopy", "coco": own.coco, "note": own.note}
    where = tuple((plain(heading), wanted) for heading, wanted in own.where.items())
    common |= {"mask_values": values, "where": where, "uses": _uses(own)}
    if own.iarc:
        return Iarc(location=own.iarc, **common)

    common |= {"positive": own.positive, "negative": own.negative}
    if own.samples:
        return Sheet(location=own.samples, columns=tuple(own.columns.items()), **common)
    return Folders(location=str(own.folder), patient_pattern=own.patient_pattern, **common)


def _uses(own: OwnData) -> Uses:
    return Uses(
        clinical=tuple(dict.fromkeys(map(plain, own.clinical))),
        subgroups=tuple(dict.fromkeys(map(plain, own.subgroups))),
        site=own.site and plain(own.site),
        holdout=plain(own.holdout.column) if own.holdout else None,
        test=own.holdout.test if own.holdout else (),
    )


def _several(values: OneOrMore | None) -> tuple[MaskValue, ...]:
    """Three numbers stay together, since they may be a colour."""
    if not isinstance(values, tuple):
        return () if values is None else (values,)
    numbers = tuple(value for value in values if isinstance(value, int))
    return (numbers,) if len(numbers) == len(values) == 3 else values
