"""Scoring a data set's methods: the benchmark's rows, the leakage gaps, and the comparisons."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.dice import dice
from cervibench.evaluate.metrics import (
    Estimate,
    Metrics,
    Weights,
    auc,
    bootstrap,
    classification,
    estimate,
    segmentation,
)
from cervibench.evaluate.predictions import Predictions, ResultKey, Results
from cervibench.evaluate.statistics import differences_from_best
from cervibench.specs import LEAK_FREE, RANDOM_SPLIT, Method, Task

# Two comparisons that stand in the benchmark's column `protocol`.
LEAKAGE_GAP, FROM_BEST = "leakage_gap", "from_best"
COLUMNS = ["dataset", "task", "method", "protocol", "metric", "value", "ci_low", "ci_high", "needs_annotation", "note"]


class Score(NamedTuple):
    method: Method
    protocol: str
    metric: str
    estimate: Estimate


class Scorer:
    """Scores any method's results on one task, always with the same resamples of the column `unit`."""

    def __init__(self, data: Dataset, task: Task, resamples: int, seed: int, unit: str = "group") -> None:
        self.task = task
        self.samples = data.samples_of(task)
        self.segments, self.screening = task.segments, task.screening
        self.primary = "dice" if task.segments else "auc"
        self.truth = self.samples["truth"].to_numpy()
        self.weights = bootstrap(self.samples[unit], resamples, seed)
        self.patient = pd.factorize(self.samples["patient"])[0]

    def all_metrics(self, predictions: Predictions) -> Metrics:
        scores = predictions.repeated_scores
        metrics = self.per_image(scores)
        metrics |= {f"patient_{name}": vector for name, vector in self.per_patient(scores).items()}
        if predictions.flagged is not None and self.screening:
            cautious = self.per_image(np.eye(2)[predictions.by_repeat(predictions.flagged).astype(int)])
            metrics |= {f"{name}_at_95": cautious[name] for name in ("sensitivity", "specificity")}
        return metrics

    def per_image(self, scores: Array) -> Metrics:
        if self.segments:
            return segmentation(scores, self.weights)
        return classification(self.truth, scores, self.weights, self.screening)

    def per_patient(self, scores: Array) -> Metrics:
        """A patient's score is the mean over their images.

        They are positive if any image is, or, in a task without a positive class, have their images' commonest class.
        """
        weights = self.weights.of(np.unique(self.patient, return_index=True)[1])
        if self.segments:
            return {"dice": weights.mean(self._pooled(dice(scores).mean(axis=0)[:, None])[:, 0])}
        shares = self._pooled(np.eye(scores.shape[2])[self.truth])
        truth = (shares[:, 1] > 0).astype(int) if self.screening else shares.argmax(axis=1)
        return classification(truth, np.stack([self._pooled(repeat) for repeat in scores]), weights, self.screening)

    def per_fold(self, predictions: Predictions) -> Array:
        """The primary metric in each fold of each repeat."""
        folds = predictions.by_repeat(predictions.fold)
        values = []
        for repeat, fold in zip(predictions.repeated_scores, folds):
            each = Weights(fold, np.eye(folds.max() + 1, dtype=np.uint8))
            values.append(each.mean(dice(repeat)) if self.segments else auc(self.truth, repeat, each))
        return np.concatenate(values)

    def _pooled(self, values: Array) -> Array:
        sums = np.column_stack([np.bincount(self.patient, column) for column in values.T])
        return sums / np.bincount(self.patient)[:, None]


def score_dataset(
    data: Dataset, methods: Sequence[Method], results: Results, *, resamples: int, seed: int
) -> pd.DataFrame:
    """The data set's rows of the benchmark."""
    rows = []
    for task in data.summary.tasks:
        scorers = _scorers(data, task, resamples, seed)
        entrants = [method for method in methods if method.protocols(task.name)]
        for method, protocol, metric, found in _score_task(task, entrants, results, scorers):
            note = "; ".join(filter(None, [*data.summary.marks, method.note]))
            rows.append((data.name, task.name, method.name, protocol, metric, *found, method.needs_annotation, note))
    return pd.DataFrame(rows, columns=COLUMNS)


def _scorers(data: Dataset, task: Task, resamples: int, seed: int) -> dict[str, Scorer]:
    """Each protocol resamples what it keeps apart, but a random split's images are resampled by group too."""
    scorers = {
        protocol.name: Scorer(data, task, resamples, seed, protocol.kept_apart)
        for protocol in data.summary.protocols
        if protocol.name in task.protocols and protocol.name != RANDOM_SPLIT
    }
    return scorers | {RANDOM_SPLIT: scorers[LEAK_FREE]}


def _score_task(task: Task, methods: list[Method], results: Results, scorers: dict[str, Scorer]) -> Iterator[Score]:
    primary = scorers[LEAK_FREE].primary
    compared = ("dice",) if task.segments else ("accuracy", "balanced_accuracy", "auc")
    primaries = []
    for method in methods:
        found = {
            protocol: scorers[protocol].all_metrics(results[ResultKey(task.name, protocol, method.name)])
            for protocol in method.protocols(task.name)
        }
        if RANDOM_SPLIT in found:
            found[LEAKAGE_GAP] = {name: found[RANDOM_SPLIT][name] - found[LEAK_FREE][name] for name in compared}
        primaries.append(found[LEAK_FREE][primary])
        for protocol, metrics in found.items():
            yield from (Score(method, protocol, metric, estimate(vector)) for metric, vector in metrics.items())

    for method, gap, margin in zip(methods, *differences_from_best(np.stack(primaries))):
        yield Score(method, FROM_BEST, primary, Estimate(gap, gap - margin, gap + margin))
