"""A look at the files after --configfile, which Snakemake reads before any of our code can run."""

import argparse
import json
from pathlib import Path

import yaml

from cervibench.errors import InputError


def check_config_files(arguments: list[str]) -> None:
    """Refuse a file in Snakemake's `arguments` that is missing or malformed."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="*", type=Path, default=[])
    files = parser.parse_known_args(arguments)[0].configfile

    for position, file in enumerate(files):
        if not file.exists():
            advice = "If it is a target, name it before --configfile." if position else "`cervibench init` writes one."
            raise InputError(f"{file}: this config file does not exist. {advice}")
        if not file.is_fifo() and not isinstance(_read(file), dict):  # a pipe can be read only once
            raise InputError(f"{file}: holds no settings; they are lines of the form `name: value`")


def _read(file: Path) -> object:
    try:
        return _parse(file.read_text("utf-8"))
    except UnicodeDecodeError as error:
        raise InputError(f"{file}: is not UTF-8 text; save it in that encoding") from error
    except yaml.MarkedYAMLError as error:
        steps = ((error.context, error.context_mark), (error.problem, error.problem_mark))
        details = ", ".join(f"{text} (line {mark.line + 1})" for text, mark in steps if text and mark)
        raise InputError(f"{file}: is not valid YAML: {details}") from error
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise InputError(f"{file}: cannot be read ({error})") from error


def _parse(text: str) -> object:
    """JSON first, as Snakemake does: it may hold tabs, which YAML forbids."""
    try:
        return json.loads(text)
    except ValueError:
        return yaml.safe_load(text)
