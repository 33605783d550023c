"""Checking that a saved model's stages, networks and estimator still compute what they did when it was saved."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cervibench.arrays import Array
from cervibench.backbones.weights import fetch
from cervibench.code_version import code_version
from cervibench.datasets import phantoms
from cervibench.datasets.listing import Entry
from cervibench.errors import InputError
from cervibench.saved.application import applied
from cervibench.saved.model import SavedModel
from cervibench.specs import Features
from cervibench.store import encode_picture

BOX = [20.0, 20.0, 40.0, 30.0]
# Shares of a feature's greatest value. Ours round to bytes on the way, where another processor can tip a pixel.
OUR_TOLERANCE, OWN_TOLERANCE = 5e-3, 1e-4
RESULT, RESULT_TOLERANCE = "its estimator", 0.02
STATISTICS = "the statistics behind out_of_range"


def with_probes(saved: SavedModel) -> SavedModel:
    """Add generated pictures, and what the model makes of them. No training picture is used."""
    rng = np.random.default_rng(0)
    draw = phantoms.cell if saved.about.trained_on.modality == "cytology" else phantoms.cervix
    pictures = [draw(severity, rng, rng)[0] for severity in (0.1, 0.9)] + [rng.integers(256, size=(64, 64, 3))]
    probes = tuple(encode_picture(np.clip(picture, 0, 255).astype(np.uint8)) for picture in pictures)

    about = replace(saved.about, code=code_version(*saved.about.code_names()), own_code=saved.about.own_code_now())
    try:
        return replace(saved, about=about, probes=probes, expected=_answers(saved, probes))
    except Exception as error:  # a user's function may refuse a phantom in any way
        if not about.own_functions():
            raise
        print(f"Generated pictures cannot be scored ({error!r}), so any edit of your functions will end this model.")
        return replace(saved, about=about)


def verify(saved: SavedModel, path: Path) -> None:
    about = saved.about
    for weights in about.weights:
        if weights.checksum and fetch(weights).checksum != weights.checksum:
            raise InputError(f"{path} was trained on other weights than {weights.model} holds now")
    if about.code is None or about.code == code_version(*about.code_names()):
        return

    if saved.probes:
        changed = _changed(saved, _answers(saved, saved.probes))
    else:
        changed = about.own_functions() if about.own_code != about.own_code_now() else []
    if changed:
        raise InputError(
            f"{path} cannot be used, since this has changed from when it was saved: {', '.join(changed)}. "
            f"Restore the code (it ran with {', '.join(about.code.libraries)}), or save the model again."
        )


def _answers(saved: SavedModel, probes: Sequence[bytes]) -> dict[str, Array]:
    """In float32, which is the same on every machine."""
    exact = tuple(replace(weights, precision="float32") for weights in saved.about.weights)
    saved = replace(saved, about=replace(saved.about, weights=exact))
    with tempfile.TemporaryDirectory() as scratch:
        entries = []
        for number, content in enumerate(probes):
            file = Path(scratch, f"{number}.png")
            file.write_bytes(content)
            entries.append(Entry(str(file), label="", patient=None, where="", image=file.stem, boxes=[BOX]))

        with applied(saved, entries) as run:
            feature_sets = [stage.name for stage in saved.about.stages if not stage.pictures]
            answers = {f"stage {name}": run.inputs.matrix([Features(name)], run.images) for name in feature_sets}
            shares = np.array([mask.mean() for _, mask in run.masks()]) if saved.about.method.segments else run.scores
            return answers | {RESULT: shares, STATISTICS: np.array([np.hstack(found) for found in run.appearances()])}


def _changed(saved: SavedModel, answers: dict[str, Array]) -> list[str]:
    own = {f"stage {stage.name}" for stage in saved.about.stages if stage.own}
    changed = []
    for name, expected in saved.expected.items():
        if name == RESULT:
            allowed = RESULT_TOLERANCE
        else:
            # The floor is for a value that is all but zero on every probe.
            size = np.abs(expected).max(axis=0) + np.median(np.abs(expected))
            allowed = size * (OWN_TOLERANCE if name in own else OUR_TOLERANCE) + 1e-6
        if answers[name].shape != expected.shape or (np.abs(answers[name] - expected) > allowed).any():
            changed.append(name)
    return changed
