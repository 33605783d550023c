"""As published: each image is its own class, and the test images are the training images.

There is an experiment for each type alone and one for all together. They measure recognising a picture already seen.
Each draw takes other images and other starting weights. The predictions that are kept are the first draw's.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from cervibench.arrays import Array
from cervibench.evaluate.examples import Examples, examples_of
from cervibench.evaluate.predictions import Predictions
from cervibench.models.declare import network, shortened
from cervibench.specs import Method
from cervibench.studies.measures import MAJORITY
from cervibench.studies.published_run import Measured, PublishedRun, Setup
from cervibench.studies.spectra.study import DEPTHS, PUBLISHED_EPOCHS, SPECTRA, Schedule, Spectra

LOSS_POINTS = 101


@dataclass(frozen=True)
class Experiment:
    """A classifier that learns pictures by one feature, and is shown them by the same or another."""

    setup: Setup[Spectra]
    learnt: Method
    shown: Method
    scale: float = 1
    observer: Callable[[Any], None] | None = None

    @cached_property
    def _sides(self) -> list[Examples]:
        sides = [examples_of(self.setup.data, self.setup.task, method) for method in (self.learnt, self.shown)]
        return [replace(side, X=side.X * self.scale) for side in sides]

    def recognise(self, draw: int, only_type: int | None = None) -> Predictions:
        setup = self.setup
        types = setup.draw([setup.settings.images_per_type] * len(setup.task.classes), draw)
        rows = np.concatenate(types) if only_type is None else types[only_type]
        images = tuple(setup.data.samples_of(setup.task)["image"].iloc[rows])
        own_class = np.full(len(setup.truth), -1)
        own_class[rows] = np.arange(len(rows))

        training, testing = (replace(side, classes=images, truth=own_class) for side in self._sides)
        fitter = replace(setup.fitter, seed=setup.fitter.seed + draw, observer=self.observer)
        return fitter.predict(self.learnt, training, testing, [setup.split(rows, rows)])


def run(setup: Setup[Spectra]) -> PublishedRun:
    settings = setup.settings
    predictions: dict[str, Predictions] = {}
    measured: dict[str, Measured] = {}
    curves: dict[str, Array] = {}

    def perform(item: str, experiment: Experiment, draws: int, note: str = "") -> None:
        runs = [experiment.recognise(draw) for draw in range(draws)]
        predictions[experiment.learnt.name] = runs[0]
        measured[item] = _accuracies(runs, note)
        for index in range(len(setup.task.classes)):
            of_type = [each.where(_types(setup, each) == index) for each in runs]
            measured[f"{item}, type {index + 1}"] = _accuracies(of_type, note)
            if setup.for_figures:
                alone = experiment.recognise(0, only_type=index)
                predictions[f"{experiment.learnt.name}_type_{index + 1}"] = alone

    for name, title in SPECTRA.items():
        perform(f"{title}, statistical", _statistical(setup, name), settings.draws)
        if not (draws := settings.network_draws[name]):
            continue

        fitted: list[Any] = []
        published = _network(setup, name, settings.hidden_layers[name], settings.as_published)
        note = shortened(settings.as_published.epochs, PUBLISHED_EPOCHS)
        perform(
            f"{title}, network", replace(published, observer=fitted.append), draws, note and f"as published: {note}"
        )
        curves[name] = (fitted[0][-1] if settings.network_inputs == "standardised" else fitted[0]).loss_curve_

        for depth in DEPTHS if setup.for_figures else ():
            # The networks on full batches are the wide ones, which take long and vary little.
            ablated = _network(setup, name, depth, settings.ablation)
            runs = [ablated.recognise(draw) for draw in range(draws if settings.batch_size[name] else 1)]
            predictions[f"{ablated.learnt.name}_depth_{depth}"] = runs[0]
            measured[f"{title}, {depth} hidden"] = _accuracies(runs, "")
    return PublishedRun(predictions=predictions, measured=measured, on_training_images=True, curves=curves)


def _statistical(setup: Setup[Spectra], spectrum: str) -> Experiment:
    method = setup.methods[f"spectra_prototype_{spectrum}"]
    other_sub_images = replace(method.features[0], values=(f"{spectrum}_again",))
    return Experiment(setup, learnt=method, shown=replace(method, features=(other_sub_images,)))


def _network(setup: Setup[Spectra], spectrum: str, hidden_layers: int, schedule: Schedule) -> Experiment:
    standardised = setup.settings.network_inputs == "standardised"
    estimator = network(
        scale=standardised,
        hidden_layers=hidden_layers,
        epochs=schedule.epochs,
        learning_rate=schedule.learning_rate,
        batch_size=setup.settings.batch_size[spectrum],
        loss_points=LOSS_POINTS,
    )
    method = replace(setup.methods[f"spectra_network_{spectrum}"], estimator=estimator)
    width, height = setup.settings.size
    return Experiment(setup, learnt=method, shown=method, scale=1 if standardised else (width - 2) * (height - 2))


def _types(setup: Setup[Spectra], run: Predictions) -> Array:
    return setup.data.samples_of(setup.task)["truth"][run.rows].to_numpy()


def _accuracies(runs: list[Predictions], note: str) -> Measured:
    accuracies = np.array([np.mean(each.predicted == each.truth) for each in runs])
    return Measured({"accuracy": accuracies, MAJORITY: np.array([1 / len(each.classes) for each in runs])}, note)
