"""As published: each image is its own class, and the test images are the training images.

There is an experiment for each type alone and one for all together. They measure recognising a picture already seen.
"""

from dataclasses import replace

import numpy as np

from cervibench.arrays import Array
from cervibench.evaluate.examples import examples_of
from cervibench.evaluate.predictions import Predictions
from cervibench.models.declare import network
from cervibench.specs import Features, Method
from cervibench.studies.published_run import Setup
from cervibench.studies.spectra.study import DEPTHS, SPECTRA, Schedule, Spectra


def run(setup: Setup[Spectra]) -> dict[str, Predictions]:
    settings = setup.settings
    types = setup.draw([settings.images_per_type] * len(setup.task.classes))
    everything = np.concatenate(types)
    experiments = {"": everything} | {f"_type_{number}": rows for number, rows in enumerate(types, 1)}

    runs = {}
    for name in SPECTRA:
        prototypes, usual = setup.methods[f"spectra_prototype_{name}"], setup.methods[f"spectra_network_{name}"]
        other_sub_images = replace(prototypes, features=(Features("sub_images", (f"{name}_again",)),))
        published = _retrained(usual, settings.hidden_layers[name], settings.as_published)
        for suffix, rows in experiments.items():
            runs[prototypes.name + suffix] = _recognise(setup, rows, learnt=prototypes, shown=other_sub_images)
            runs[published.name + suffix] = _recognise(setup, rows, learnt=published, shown=published)

        for depth in DEPTHS:
            ablated = _retrained(usual, depth, settings.ablation)
            runs[f"{ablated.name}_depth_{depth}"] = _recognise(setup, everything, learnt=ablated, shown=ablated)
    return runs


def _retrained(method: Method, hidden_layers: int, schedule: Schedule) -> Method:
    estimator = network(hidden_layers=hidden_layers, epochs=schedule.epochs, learning_rate=schedule.learning_rate)
    return replace(method, estimator=estimator)


def _recognise(setup: Setup[Spectra], rows: Array, learnt: Method, shown: Method) -> Predictions:
    images = tuple(setup.data.samples_of(setup.task)["image"].iloc[rows])
    own_class = np.full(len(setup.truth), -1)
    own_class[rows] = np.arange(len(rows))
    training = replace(examples_of(setup.data, setup.task, learnt), classes=images, truth=own_class)
    testing = replace(examples_of(setup.data, setup.task, shown), classes=images, truth=own_class)
    return setup.fitter.predict(learnt, training, testing, [setup.split(rows, rows)])
