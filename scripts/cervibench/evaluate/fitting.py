"""The one piece of code that splits, fits and predicts, for every method."""

import shutil
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import sklearn

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.errors import InputError
from cervibench.evaluate.imported import read_predictions
from cervibench.evaluate.predictions import as_run, export
from cervibench.models.build import build, class_scores, fit
from cervibench.segment.regions import REGION, pixel_counts
from cervibench.store import read_picture, write_arrays

Spec = Mapping[str, Any]


class Problem:
    """A method on a task: its input, its targets, and what else a fit may know about its training rows."""

    def __init__(self, data: Dataset, task: str, method: Spec, seed: int, checkpoints: Path | None = None) -> None:
        self.samples = data.task(task)
        self.classes = data.plan["tasks"][task]["classes"]
        self.method, self.seed, self.checkpoints = method, seed, checkpoints
        images = self.samples["image"].tolist()
        self.X = data.inputs(method, images)
        self.groups = pd.factorize(data.samples["group"], sort=True)[0][self.samples.index]
        grades = data.samples["task_grade" if "task_grade" in data.samples else f"task_{task}"]
        self.grades = pd.factorize(grades, sort=True)[0][self.samples.index]  # the finest labels there are
        folder = data.path("expert", "").parent
        paths = [f"{folder}/{image}.png" if masked else "" for image, masked in zip(images, self.samples["masked"])]
        self.masks = np.array(paths, object)
        self.y = self.masks if method["segments"] else self.samples["truth"].to_numpy()

    def fit(self, train: Array | slice) -> Any:
        """Nothing of the other rows reaches the estimator: no feature, label, group or mask."""
        known = {name: getattr(self, name)[train] for name in ("groups", "grades", "masks")}
        known["checkpoints"] = self.checkpoints
        return fit(build(self.method["estimator"], self.seed), self.X[train], self.y[train], **known)

    def predict(self, model: Any, test: Array) -> Array:
        """A score per class, or a segmentation's pixel counts."""
        if not self.method["segments"]:
            return class_scores(model, self.X[test], len(self.classes))
        pairs = zip(self.masks[test], model.segment(self.X[test]))
        return np.array([pixel_counts(read_picture(path) == REGION, found) for path, found in pairs])

    def out_of_fold(self, folds: Array) -> dict[str, Array]:
        """Results [repeat, image, …] under "", and under "/flagged" the calls of a model that has a `flag` method."""
        results = {"": np.zeros((*folds.shape, 4 if self.method["segments"] else len(self.classes)))}
        for repeat, fold in enumerate(folds):
            for test in (fold == k for k in np.unique(fold)):
                model = self.fit(~test)
                results[""][repeat, test] = self.predict(model, test)
                if hasattr(model, "flag") and len(self.classes) == 2:
                    results.setdefault("/flagged", np.zeros(folds.shape, bool))[repeat, test] = model.flag(self.X[test])
        if not np.isfinite(results[""]).all():
            raise InputError(f"the method {self.method['name']} gives scores that are not finite")
        return results


def fit_family(data: Dataset, methods: Sequence[Spec], seed: int, out: Path) -> None:
    """Run each method on each of its tasks and protocols, keep the results in `out`, and export them."""
    checkpoints = out.with_suffix(".checkpoints")
    results: dict[str, Array] = {}
    for method in methods:
        start = time.perf_counter()
        for task, protocols in method["runs"].items():
            imported = method["estimator"].get("predictions")
            problem = None if imported else Problem(data, task, method, seed, checkpoints)
            for protocol in protocols:
                with sklearn.config_context(assume_finite=True, skip_parameter_validation=method["role"] != "own"):
                    folds = data.folds(task, protocol)
                    found = (
                        problem.out_of_fold(folds) if problem else {"": read_predictions(Path(imported), data, task)}
                    )
                results |= {f"{task}/{protocol}/{method['name']}{part}": array for part, array in found.items()}
                export(data, task, protocol, method["name"], as_run(data, task, protocol, found[""]))
        print(f"{method['name']}: {time.perf_counter() - start:.1f} s")
    write_arrays(out, results)
    shutil.rmtree(checkpoints, ignore_errors=True)
