"""Fitting a method on all of a task's data and saving it."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.fitting import Problem
from cervibench.plan.stages import chain
from cervibench.saved.archive import Saved, write_model


def train_and_save(data: Dataset, settings: Mapping[str, Any], out: Path) -> None:
    task, checkpoints = settings["task"], out.with_suffix(".checkpoints")
    estimator = Problem(data, task, settings["method"], settings["seed"], checkpoints).fit(slice(None))
    about = {key: settings[key] for key in ("task", "method", "stages", "longest_side", "seed")}
    about |= {key: data.plan["tasks"][task][key] for key in ("classes", "screening")}
    about["trained_on"] = {"dataset": data.name, **{key: data.plan[key] for key in ("modality", "digest", "marks")}}
    reference = [data.plan["reference"]["image"]] if "registered" in chain(settings["stages"]) else []
    write_model(out, Saved(about, estimator, {image: data.path("original", image).read_bytes() for image in reference}))
    shutil.rmtree(checkpoints, ignore_errors=True)
