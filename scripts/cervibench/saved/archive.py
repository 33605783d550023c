"""The file format: a zip of model.json, the estimator, and a few pictures."""

import io
import json
import re
import warnings
import zipfile
import zlib
from contextlib import suppress
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path

import numpy as np
import skops.io
from pydantic import TypeAdapter
from sklearn.base import BaseEstimator
from sklearn.exceptions import InconsistentVersionWarning

from cervibench.atomic import replacing
from cervibench.errors import InputError
from cervibench.loading import load
from cervibench.models.tuning.start import own_start
from cervibench.saved import format_1
from cervibench.saved.estimators import PICKLE, SKOPS, dumped, unpickled
from cervibench.saved.model import Description, SavedModel
from cervibench.specs import Picture, Stage
from cervibench.stages.sample import Outcome, Viewing

FORMAT_VERSION = 2
TRUSTED = {"numpy.dtype", "sklearn.neighbors._kd_tree.KDTree", "sklearn.metrics._dist_metrics.EuclideanDistance64"}
PLAIN_NAME = re.compile(r"\w[\w.+-]*")
UNREADABLE = (OSError, ValueError, KeyError, TypeError, RuntimeError, zipfile.BadZipFile, zlib.error)


def write_model(path: str | Path, saved: SavedModel) -> None:
    expected = io.BytesIO()
    np.savez(expected, allow_pickle=False, **saved.expected)
    with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        archive.writestr("model.json", json.dumps({"format_version": FORMAT_VERSION, **asdict(saved.about)}, indent=1))
        archive.writestr(*dumped(saved.estimator, own=saved.about.method.role == "own"))
        archive.writestr("expected.npz", expected.getvalue())
        for stage, content in saved.templates.items():
            archive.writestr(f"templates/{stage}.png", content)
        for number, content in enumerate(saved.probes):
            archive.writestr(f"probes/{number}.png", content)


def read_model(path: Path, trust: bool = False) -> SavedModel:
    """Without `trust`, a model that names any code but this library's and scikit-learn's is refused."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        stored = json.loads(members["model.json"])
        version = stored.pop("format_version")
        if version > FORMAT_VERSION:
            raise ValueError(f"its format version is {version}, and needs a later release")

        if version == 1:
            about, templates = format_1.description(stored), format_1.templates(stored, members)
        else:
            about, templates = TypeAdapter(Description).validate_python(stored), _folder(members, "templates")
        expected = dict(np.load(io.BytesIO(members["expected.npz"]))) if version > 1 else {}
        _check_names(about, list(templates))
        types = [] if PICKLE in members else skops.io.get_untrusted_types(data=members[SKOPS])
    except UNREADABLE as error:
        raise InputError(f"{path}: cannot be read as a saved model ({error})") from error

    foreign = [name for name in types if not _is_our_estimator(name)]
    foreign += [stage.function.name for stage in about.stages if not _is_our_stage(stage)]
    foreign += [about.method.network.name] if about.method.network else []
    foreign += ["a pickled estimator"] if PICKLE in members else []
    if foreign and not trust:
        names = ", ".join(foreign)
        raise InputError(f"{path} names code that is not cervibench's: {names}. If you trust it, add --trust.")

    if foreign and about.method.estimator:
        with suppress(InputError):  # its module may also be found without its file
            load(about.method.estimator.constructor.name)
    try:
        # Tests hold our own estimators of format 1 to their scores, and later formats carry probes.
        checked = version > 1 or about.method.role != "own"
        with warnings.catch_warnings(action="ignore" if checked else "default", category=InconsistentVersionWarning):
            estimator = (
                unpickled(members[PICKLE]) if PICKLE in members else skops.io.loads(members[SKOPS], trusted=types)
            )
    except (ImportError, AttributeError) as error:
        raise InputError(f"{path} needs code that cannot be found from this folder ({error})") from error
    if about.method.network:
        estimator.own_network = own_start(about.method.network)
    if version == 1:
        format_1.update_estimator(estimator)
        about = format_1.with_threshold(about, estimator)
        about = replace(about, returns_prior=format_1.returns_prior(estimator))

    probes = tuple(_folder(members, "probes").values())
    return SavedModel(about=about, estimator=estimator, templates=templates, probes=probes, expected=expected)


def _folder(members: dict[str, bytes], folder: str) -> dict[str, bytes]:
    return {Path(name).stem: content for name, content in members.items() if name.startswith(f"{folder}/")}


def _check_names(about: Description, templates: list[str]) -> None:
    """They become parts of paths."""
    names = [*templates, *about.method.stages, about.method.outlined_by or "none"]
    names += [name for stage in about.stages for name in (stage.name, *stage.pictures)]
    names += [part.step for part in about.method.arrays if isinstance(part, Picture)]
    if not all(map(PLAIN_NAME.fullmatch, names)):
        raise ValueError("a stage's name is not a plain name")


def _is_our_stage(stage: Stage) -> bool:
    if stage.own or not re.fullmatch(r"cervibench(\.\w+)+(?<!\.py):\w+", stage.function.name):
        return False
    return getattr(load(stage.function.name), "__annotations__", {}).get("return") in (Outcome, Viewing)


def _is_our_estimator(name: str) -> bool:
    module, _, member = name.rpartition(".")
    if not module.startswith("cervibench.models."):
        return name in TRUSTED
    found = getattr(import_module(module), member, None)
    return isinstance(found, type) and issubclass(found, BaseEstimator)
