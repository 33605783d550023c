"""From Snakemake's `config` to typed settings."""

import difflib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel, ValidationError, create_model
from pydantic_core import ErrorDetails
from snakemake.utils import update_config

from cervibench.baselines.reference import SettingsWithReference
from cervibench.datasets.registry import built_in, default_datasets
from cervibench.errors import InputError
from cervibench.settings import IDENTIFYING, Section
from cervibench.specs import LEAK_FREE
from cervibench.studies.declaration import CLOSEST, Reading, Study, all_studies

Location = Sequence[int | str]


@cache
def settings_type() -> type[SettingsWithReference]:
    """With a section for each study, and an entry of `sources` for each data set that is downloaded."""
    modules = built_in().items()
    addresses: dict[str, Any] = {name: module.Addresses for name, module in modules if hasattr(module, "Addresses")}
    sources: Any = create_model("Sources", __base__=Section, **addresses)
    names: Any = Literal[tuple(all_studies())]
    sections: dict[str, Any] = {name: study.settings for name, study in all_studies().items()}
    sections |= {"studies": tuple[names, ...], "sources": Annotated[sources, IDENTIFYING]}
    return create_model("Settings", __base__=SettingsWithReference, __doc__="The settings of cervibench.", **sections)


def read_settings(config: Mapping[str, Any]) -> SettingsWithReference:
    """Raise one error that lists every wrong setting."""
    settings = _validated(settings_type(), config)
    _refuse(_problems_between(settings))
    return settings


def readings_of(study: Study[Any], settings: SettingsWithReference) -> list[Reading]:
    """The closest to the text first. Each other one is the study's settings with some of them changed."""
    usual = study.section(settings)
    found = [Reading(CLOSEST, study.in_brief(usual), usual)]
    for name, other in (getattr(settings, study.name).readings or {}).items():
        if other is None:
            continue
        where = f"{study.name}.readings.{name}"
        _refuse([f"{where}: that name is taken"] if name in (CLOSEST, LEAK_FREE) else [])
        changed = usual.model_dump(mode="json")
        update_config(changed, other.settings)
        found.append(Reading(name, other.about or name, _validated(study.settings, changed, f"{where}.settings.")))
    return found


def datasets_in_use(settings: SettingsWithReference, config: Mapping[str, Any]) -> tuple[str, ...]:
    """Those that `external` names run too."""
    chosen = settings.use or settings.datasets or default_datasets(list(config["sources"]))
    return tuple(dict.fromkeys([*chosen, *_named_in_external(settings)]))


def _named_in_external(settings: SettingsWithReference) -> list[str]:
    return [name for pair in settings.external for name in (pair.train, pair.test)]


def _validated[Model: BaseModel](kind: type[Model], config: Mapping[str, Any], prefix: str = "") -> Model:
    plain = json.loads(json.dumps(config, default=str))
    for error in _errors(kind, plain):
        _read_as_number(plain, error["loc"])
    _refuse([_describe(kind, error, prefix) for error in _errors(kind, plain)])
    return kind.model_validate_json(json.dumps(plain))


def _refuse(problems: list[str]) -> None:
    if problems:
        raise InputError("\n  ".join(["the settings are wrong:", *dict.fromkeys(problems)]))


def _errors(kind: type[BaseModel], plain: dict[str, Any]) -> list[ErrorDetails]:
    try:
        kind.model_validate_json(json.dumps(plain))
    except ValidationError as error:
        return error.errors()
    return []


def _read_as_number(plain: Any, location: Location) -> None:
    """Snakemake passes the nested values of --config as text, and YAML reads 1e-5 as text and 1.0e+3 as a fraction."""
    parent, key, value = None, None, plain
    with suppress(LookupError):
        for part in location:
            if isinstance(value, dict | list):
                parent, key, value = value, part, value[part]  # type: ignore[index]
        if isinstance(value, str):
            with suppress(ValueError):
                value = json.loads(value.lower())
        if parent is not None:
            parent[key] = int(value) if isinstance(value, float) and value.is_integer() else value  # type: ignore[index]


def _describe(kind: type[BaseModel], error: ErrorDetails, prefix: str) -> str:
    *section, name = error["loc"]
    where = prefix + ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        close = difflib.get_close_matches(str(name), _known_in(kind, section), 1)
        return f"unknown setting {where}" + "".join(f"; did you mean {match}?" for match in close)
    if error["type"] in ("value_error", "missing"):
        return f"{where}: {error['msg'].removeprefix('Value error, ')}"
    return f"{where}: {error['msg']}, not {error['input']!r}"


def _known_in(kind: Any, section: Location) -> list[str]:
    for part in section:
        kind = get_args(kind)[1] if get_origin(kind) is dict else kind.model_fields[part].annotation
        kind = get_args(kind)[0] if NoneType in get_args(kind) or get_origin(kind) is Annotated else kind
    return list(kind.model_fields)


def _problems_between(settings: SettingsWithReference) -> list[str]:
    known, used = [*settings.datasets, *built_in()], settings.use or ()
    problems = [
        f"{setting}: no data set is called {name}; there are {known}"
        for setting, names in (("use", used), ("external", _named_in_external(settings)))
        for name in names
        if name not in known
    ]
    for pair in settings.external:
        if pair.train == pair.test:
            problems.append(f"external: {pair.train} cannot be tested on itself")
    for name, own in settings.methods.items():
        if own.dataset and own.dataset not in known:
            problems.append(f"methods.{name}: no data set is called {own.dataset}; there are {known}")
        if own.finetune and ":" not in own.finetune and own.finetune not in settings.backbones:
            problems.append(
                f"methods.{name}.finetune: {own.finetune} is neither an entry of `backbones` "
                f"({', '.join(settings.backbones)}) nor a module given as file.py:name"
            )
    for name in settings.datasets.keys() & built_in():
        problems.append(f"datasets.{name}: that name belongs to a built-in data set")
    pairs = [(pair.train, pair.test) for pair in settings.external]
    for setting, names in (("use", used), ("studies", settings.studies), ("external", pairs)):
        if len(set(names)) < len(names):
            problems.append(f"{setting}: an entry stands there twice")
    if set(settings.results_dir) & set("{}"):
        problems.append("results_dir: Snakemake reads braces as wildcards; choose a name without them")
    return problems
