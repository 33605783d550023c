"""Each image's heat map, from the model of a fold that did not train on it."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.backbones.anatomy import Network
from cervibench.datasets.dataset import Dataset
from cervibench.datasets.inputs import MethodInputs
from cervibench.errors import InputError
from cervibench.evaluate.examples import examples_of
from cervibench.evaluate.fitting import Fitter
from cervibench.evaluate.occlusion import HeatMap, HeatMaps, heat_map
from cervibench.evaluate.predictions import ResultKey, Results, worst
from cervibench.evaluate.protocols import Folds
from cervibench.models.build import class_scores
from cervibench.paths import DatasetFolder, Paths
from cervibench.specs import LEAK_FREE, ORIGINAL, Method, Stage, Task
from cervibench.stages.applying import run_stages
from cervibench.store import write_picture


@dataclass(frozen=True, kw_only=True)
class Explainer:
    data: Dataset
    method: Method
    stages: Sequence[Stage]  # behind the method, each after its needs
    networks: Mapping[str, Network]
    folds: Folds
    fitter: Fitter

    def of_worst_errors(self, results: Results) -> HeatMaps:
        found = {}
        for task in self.data.summary.tasks:
            if LEAK_FREE in self.method.protocols(task.name):
                run = results[ResultKey(task.name, LEAK_FREE, self.method.name)]
                samples = self.data.samples_of(task)
                images = samples["image"].iloc[worst(run.quality(), samples["patient"])].tolist()
                found[task.name, self.method.name] = self.of_images(task, images)
        return found

    def of_images(self, task: Task, images: Sequence[str]) -> dict[str, HeatMap]:
        """The folds are those of the first repeat. An image of a fixed test set is in none, so its model has all."""
        fold_of = pd.Series(self.folds[LEAK_FREE][0], self.data.samples["image"])
        labelled = set(self.data.labelled(task, self.data.samples.index)["image"])
        for image in images:
            if image not in labelled:
                raise InputError(f"{self.data.facts(image).image} takes no part in the task {task.name}")

        examples, found = examples_of(self.data, task, self.method), {}
        for fold in fold_of[list(images)].unique():
            train = np.flatnonzero(fold_of.iloc[examples.rows] != fold)
            model = self.fitter.fit(self.method, examples, train, examples.groups[train])
            for image in [image for image in images if fold_of[image] == fold]:
                score = partial(self._scores, model, task, image)
                found[image] = heat_map(self.data.picture(ORIGINAL, image), score)
        return {image: found[image] for image in images}

    def _scores(self, model: Any, task: Task, image: str, pictures: Sequence[Array]) -> Array:
        """Of pictures that stand in for the image, with its boxes and its clinical values."""
        data, names = self.data, list(map(str, range(len(pictures))))
        facts = data.facts(image)
        sheet = pd.concat([data.samples[data.samples["image"] == image]] * len(names)).assign(image=names)
        chosen = {stage.name: data.summary.template(stage.template) for stage in self.stages if stage.template}
        templates = {name: data.folder.picture(ORIGINAL, template.image) for name, template in chosen.items()}

        with tempfile.TemporaryDirectory() as scratch:
            folder = DatasetFolder(Paths(scratch), data.name)
            for name, picture in zip(names, pictures):
                write_picture(folder.picture(ORIGINAL, name), picture, compressed=False)
            stand_ins = [replace(facts, image=name) for name in names]
            tables = run_stages(
                self.method, self.stages, folder, stand_ins, networks=self.networks, templates=templates
            )
            return class_scores(model, MethodInputs(folder, tables, sheet).of(self.method, names), len(task.classes))
