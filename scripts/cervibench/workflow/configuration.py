"""From Snakemake's `config` to typed settings."""

import difflib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel, ValidationError, create_model
from pydantic_core import ErrorDetails

from cervibench.baselines.reference import SettingsWithReference
from cervibench.datasets.registry import built_in, default_datasets
from cervibench.errors import InputError
from cervibench.settings import IDENTIFYING, Section
from cervibench.studies.declaration import all_studies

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
    plain = json.loads(json.dumps(config, default=str))
    for error in _errors(plain):
        _read_as_number(plain, error["loc"])

    problems = list(dict.fromkeys(map(_describe, _errors(plain))))
    if not problems:
        settings = settings_type().model_validate_json(json.dumps(plain))
        problems = _problems_between(settings)
    if problems:
        raise InputError("\n  ".join(["the settings are wrong:", *problems]))
    return settings


def datasets_in_use(settings: SettingsWithReference, config: Mapping[str, Any]) -> tuple[str, ...]:
    return settings.use or tuple(settings.datasets or default_datasets(list(config["sources"])))


def _errors(plain: dict[str, Any]) -> list[ErrorDetails]:
    try:
        settings_type().model_validate_json(json.dumps(plain))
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


def _describe(error: ErrorDetails) -> str:
    *section, name = error["loc"]
    where = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        close = difflib.get_close_matches(str(name), _known_in(section), 1)
        return f"unknown setting {where}" + "".join(f"; did you mean {match}?" for match in close)
    if error["type"] in ("value_error", "missing"):
        return f"{where}: {error['msg'].removeprefix('Value error, ')}"
    return f"{where}: {error['msg']}, not {error['input']!r}"


def _known_in(section: Location) -> list[str]:
    kind: Any = settings_type()
    for part in section:
        kind = get_args(kind)[1] if get_origin(kind) is dict else kind.model_fields[part].annotation
    assert issubclass(kind, BaseModel)
    return list(kind.model_fields)


def _problems_between(settings: SettingsWithReference) -> list[str]:
    known, used = [*settings.datasets, *built_in()], settings.use or ()
    problems = [f"use: no data set is called {name}; there are {known}" for name in used if name not in known]
    for name in settings.datasets.keys() & built_in():
        problems.append(f"datasets.{name}: that name belongs to a built-in data set")
    for setting, names in (("use", used), ("studies", settings.studies)):
        if len(set(names)) < len(names):
            problems.append(f"{setting}: a name stands there twice")
    if set(settings.results_dir) & set("{}"):
        problems.append("results_dir: Snakemake reads braces as wildcards; choose a name without them")
    return problems
