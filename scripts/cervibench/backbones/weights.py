"""Finding a pretrained network's files, and saying exactly which they are."""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from cervibench.atomic import read_json
from cervibench.backbones.anatomy import Anatomy, anatomy_of
from cervibench.digest import checksum, digest, file_state
from cervibench.errors import InputError
from cervibench.specs import Weights

REQUIRED = ("config.json", "model.safetensors")
PREPROCESSOR = "preprocessor_config.json"


def locate(backbone: str, setting: str) -> Weights:
    """From a folder, NAME@COMMIT, or a hub name, which stands for the commit in the hub's cache. Without a checksum."""
    if Path(setting).is_dir():
        return Weights(backbone, setting, None)
    model, _, revision = setting.partition("@")
    if len(revision) != 40:
        revision = _hub_file(model, revision or None, REQUIRED[0]).parent.name
    return Weights(backbone, model, revision)


def folder_state(weights: Weights) -> list[tuple[int, ...] | None]:
    """What changes with a local folder's files. A commit's files cannot change."""
    return [] if weights.revision else [file_state(Path(weights.model, name)) for name in (*REQUIRED, PREPROCESSOR)]


def fetch(weights: Weights) -> Weights:
    """Download what is missing, and add the checksum."""
    return replace(weights, checksum=digest([checksum(_file(weights, name)) for name in REQUIRED]))


def with_own_normalisation(weights: Weights) -> Weights:
    """The mean and spread that the network was published with. One that states none keeps ImageNet's."""
    if not _has(weights, PREPROCESSOR):
        return weights
    stated = _stated(weights, PREPROCESSOR)
    white = 255 * stated.get("rescale_factor", 1 / 255) if stated.get("do_rescale", True) else 255
    normalised = stated.get("do_normalize", True)

    def per_channel(values: Any) -> tuple[float, ...]:
        return tuple(value / white for value in (values if isinstance(values, list | tuple) else [values] * 3))

    mean = per_channel(stated.get("image_mean", weights.mean) if normalised else 0)
    return replace(weights, mean=mean, std=per_channel(stated.get("image_std", weights.std) if normalised else 1))


def read_anatomy(weights: Weights) -> Anatomy:
    return anatomy_of(_stated(weights, REQUIRED[0]))


def read_weights(files: Iterable[str]) -> tuple[Weights, ...]:
    return tuple(read_json(file, Weights) for file in files)


def weights_folder(weights: Weights) -> Path:
    files = [_file(weights, name) for name in REQUIRED]
    return files[0].parent


def _has(weights: Weights, name: str) -> bool:
    from huggingface_hub.errors import RemoteEntryNotFoundError

    if not weights.revision:
        return Path(weights.model, name).exists()
    try:
        return bool(_file(weights, name))
    except InputError as error:
        if isinstance(error.__cause__, RemoteEntryNotFoundError):
            return False
        raise


def _stated(weights: Weights, name: str) -> dict[str, Any]:
    try:
        return json.loads(_file(weights, name).read_bytes())
    except ValueError as error:
        raise InputError(f"the {name} of the pretrained network {weights.model} cannot be read ({error})") from error


def _file(weights: Weights, name: str) -> Path:
    if weights.revision:
        return _hub_file(weights.model, weights.revision, name)
    if not Path(weights.model, name).is_file():
        raise InputError(f"the pretrained network in the folder {weights.model} has no {name}")
    return Path(weights.model, name)


def _hub_file(model: str, revision: str | None, name: str) -> Path:
    """The hub is asked only for a file that its cache lacks."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(model, name, revision=revision)
        return Path(cached if isinstance(cached, str) else hf_hub_download(model, name, revision=revision))
    except Exception as error:  # the hub's errors have no common base
        raise InputError(
            f"the pretrained network {model} could not be downloaded ({error}). "
            f"The setting `backbones` can name a folder that holds {' and '.join(REQUIRED)}."
        ) from error
