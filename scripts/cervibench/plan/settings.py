"""Checking the settings, and what they say about where each data set comes from."""

import difflib
import json
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from cervibench.errors import InputError

Settings = dict[str, Any]

# The kind of source and the modality of each.
BUILT_IN = {
    "herlev": ("herlev", "cytology"),
    "annocerv": ("annocerv", "colposcopy"),
    "cell_phantoms": ("phantoms", "cytology"),
    "cervix_phantoms": ("phantoms", "colposcopy"),
}
WAYS_IN = ("samples", "folder", "iarc")


def check(config: Settings, schema_file: Path) -> None:
    """Turn text into the numbers that the schema asks for, then raise an InputError that lists every wrong setting."""
    import jsonschema
    import yaml

    schema = yaml.load(schema_file.read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    validator = jsonschema.Draft202012Validator(schema)
    for error in list(validator.iter_errors(config)):
        # Snakemake passes the nested values of --config as text, and YAML reads 1e-5 as text.
        if isinstance(error.instance, str) and error.validator in ("type", "enum", "anyOf") and error.path:
            *parents, last = error.path
            with suppress(ValueError):
                reduce(getitem, parents, config)[last] = json.loads(error.instance.lower())
    problems = []
    for error in validator.iter_errors(config):
        where = ".".join(map(str, error.absolute_path))
        if error.validator != "additionalProperties":
            problems.append(f"{where}: {error.message}")
            continue
        known = list(error.schema["properties"])
        for key in sorted(map(str, set(error.instance) - set(known))):
            hint = "".join(f"; did you mean {close}?" for close in difflib.get_close_matches(key, known, 1))
            problems.append(f"unknown setting {f'{where}.{key}'.lstrip('.')}{hint}")
    if problems := problems or _dataset_problems(config):
        raise InputError("the settings are wrong:\n  " + "\n  ".join(problems))


def _dataset_problems(config: Settings) -> list[str]:
    own = config["datasets"]
    known = [*own, *BUILT_IN]
    problems = [f"use: no data set is called {name}; there are {known}" for name in in_use(config) if name not in known]
    problems += [f"datasets.{name}: that name belongs to a built-in data set" for name in own if name in BUILT_IN]
    for name, entry in own.items():
        if sum(way in entry for way in WAYS_IN) != 1:
            problems.append(f"datasets.{name}: give exactly one of {', '.join(WAYS_IN)}")
    if set(config["results_dir"]) & set("{}"):
        problems.append("results_dir: Snakemake reads braces as wildcards; choose a name without them")
    return problems


def in_use(config: Settings) -> list[str]:
    return config["use"] or list(config["datasets"]) or ["herlev", "annocerv"]


def source(config: Settings, name: str) -> Settings:
    """Where a data set's files are. Those of a `fetched` one are put under `root` by a job."""
    if name not in BUILT_IN:
        entry = config["datasets"][name]
        kind = next(way for way in WAYS_IN if way in entry)
        return {"modality": "colposcopy", **entry, "kind": kind, "root": entry[kind], "fetched": False}
    kind, modality = BUILT_IN[name]
    if name == "annocerv" and config["local_data"]:
        return {"kind": kind, "modality": modality, "root": f"{config['local_data']}/AnnoCerv", "fetched": False}
    return {"kind": kind, "modality": modality, "root": f"{config['results_dir']}/sources/{name}", "fetched": True}
