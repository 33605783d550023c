"""The file format: a zip of model.json, the estimator in skops's format, and any reference picture. No pickle."""

import json
import re
import zipfile
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import skops.io
from sklearn.base import BaseEstimator

from cervibench.errors import InputError
from cervibench.plan.stages import chain
from cervibench.store import replacing

FORMAT_VERSION = 1
TRUSTED = {"sklearn.neighbors._kd_tree.KDTree", "sklearn.metrics._dist_metrics.EuclideanDistance64"}
PLAIN_NAME = re.compile(r"\w[\w.+-]*")


class Saved(NamedTuple):
    about: dict[str, Any]
    estimator: Any
    pictures: dict[str, bytes]  # PNG files that the stages need, by image id


def write_model(path: Path, saved: Saved) -> None:
    with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        archive.writestr("model.json", json.dumps({"format_version": FORMAT_VERSION, **saved.about}, indent=1))
        archive.writestr("estimator.skops", skops.io.dumps(saved.estimator))
        for image, content in saved.pictures.items():
            archive.writestr(f"pictures/{image}.png", content)


def read_model(path: Path, trust: bool = False) -> Saved:
    """Without `trust`, a model that names any code but this library's and scikit-learn's is refused."""
    try:
        with zipfile.ZipFile(path) as archive:
            about = json.loads(archive.read("model.json"))
            if about["format_version"] > FORMAT_VERSION:
                raise ValueError(f"its format version is {about['format_version']}, and needs a later release")
            stored = archive.read("estimator.skops")
            pictures = {
                Path(name).stem: archive.read(name) for name in archive.namelist() if name.startswith("pictures/")
            }
        specs = chain(about["stages"]).values()
        names = [name for spec in specs for name in (spec["name"], spec["module"], *spec["pictures"])]
        names += [part.replace("{}", "x") for file in about["method"]["files"] for part in file.split("/")]
        if not all(map(PLAIN_NAME.fullmatch, names)):
            raise ValueError("a stage's name is not a plain name")
        types = skops.io.get_untrusted_types(data=stored)
    except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: cannot be read as a saved model ({error})") from error
    foreign = [name for name in types if not _is_ours(name)]
    foreign += [spec["settings"]["function"] for spec in specs if spec["module"] == "own_features"]
    if foreign and not trust:
        raise InputError(
            f"{path} names code that is not cervibench's: {', '.join(foreign)}. If you trust it, add --trust."
        )
    return Saved(about, skops.io.loads(stored, trusted=types), pictures)


def _is_ours(name: str) -> bool:
    module, _, member = name.rpartition(".")
    if not module.startswith("cervibench.models."):
        return name in TRUSTED
    found = getattr(import_module(module), member, None)
    return isinstance(found, type) and issubclass(found, BaseEstimator)
