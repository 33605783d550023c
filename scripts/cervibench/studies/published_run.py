"""Running a paper's own protocol, under one reading of its text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.estimates import Estimate
from cervibench.evaluate.examples import examples_of, numbered
from cervibench.evaluate.fitting import Fitter
from cervibench.evaluate.metrics import Metrics
from cervibench.evaluate.predictions import Predictions, ResultKey, Results
from cervibench.evaluate.protocols import Folds, Split, cross_validation
from cervibench.settings import StudySection
from cervibench.specs import AS_PUBLISHED, LEAK_FREE, Method, Task
from cervibench.studies import measures

MEASURED_COLUMNS = ["item", "metric", "value", "low", "high", "draws", "on_training_images", "note"]


@dataclass(frozen=True)
class Measured:
    """Our figures for one item of the paper's tables. Each metric has a value for each draw."""

    draws: Metrics
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class PublishedRun:
    """What a study's `protocol.run` gives back."""

    predictions: Mapping[str, Predictions]  # by method
    measured: Mapping[str, Measured]  # by item
    on_training_images: bool = False  # the test images are the training images
    curves: Mapping[str, Array] = field(default_factory=dict)  # whatever else the study's figures need

    def results(self, task: Task) -> Results:
        return {ResultKey(task.name, AS_PUBLISHED, name): found for name, found in self.predictions.items()}

    def table(self) -> pd.DataFrame:
        rows = [
            (item, metric, *over_draws(values), len(values), self.on_training_images, measured.note)
            for item, measured in self.measured.items()
            for metric, values in measured.draws.items()
        ]
        return pd.DataFrame(rows, columns=MEASURED_COLUMNS)


def over_draws(values: Array) -> Estimate:
    """The mean over the draws in which a metric is defined, and the range of the middle 95% of them."""
    defined = values[np.isfinite(values)]
    return Estimate(float(defined.mean()), *np.percentile(defined, [2.5, 97.5])) if len(defined) else Estimate()


@dataclass(frozen=True, kw_only=True)
class Setup[Own: StudySection]:
    """What a study's `protocol.run` is given. Rows count among the task's samples."""

    data: Dataset
    task: Task
    methods: Mapping[str, Method]
    settings: Own
    fitter: Fitter
    folds: Folds
    fits: Results  # of these very methods on the shared folds, where the benchmark has them
    for_figures: bool  # whether the study's figures are drawn from this run, which then needs their experiments too

    @cached_property
    def truth(self) -> Array:
        return self.data.samples_of(self.task)["truth"].to_numpy()

    @cached_property
    def groups(self) -> Array:
        return numbered(self.data, "group")[self.data.samples_of(self.task).index]

    def draw(self, counts: Sequence[int], repeat: int = 0) -> list[Array]:
        """For each class, that many rows at random (all, if it has fewer), whoever their patient is."""
        rng = np.random.default_rng([self.fitter.seed, repeat])
        return [rng.permutation(np.flatnonzero(self.truth == label))[:count] for label, count in enumerate(counts)]

    def split(self, train: Array, test: Array, repeat: int = 0, fold: int = 0) -> Split:
        return Split(repeat, fold, train, test, self.groups[train])

    def predict(self, method: str, splits: Iterable[Split]) -> Predictions:
        examples = examples_of(self.data, self.task, self.methods[method])
        return self.fitter.predict(self.methods[method], examples, examples, splits)

    def on_shared_folds(self, method: str) -> Predictions:
        if found := self.fits.get(ResultKey(self.task.name, LEAK_FREE, method)):
            return found
        folds = self.folds[LEAK_FREE][:, self.data.samples_of(self.task).index]
        return self.predict(method, cross_validation(folds, self.groups)).in_order()

    def per_image(self, run: Predictions) -> Metrics:
        return measures.image_metrics(run, measures.each_draw(run), self.task.screening)

    def outlined(self, segmenter: str) -> Predictions | None:
        """The pixel counts of a segmentation that learns nothing, on every image with an expert's mask."""
        if not (task := self.data.summary.segmentation):
            return None
        examples = examples_of(self.data, task, self.methods[segmenter])
        rows = np.arange(len(examples.rows))
        return self.fitter.predict(self.methods[segmenter], examples, examples, [Split(0, 0, rows, rows, rows)])
