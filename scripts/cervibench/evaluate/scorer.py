"""A task's metrics per image, per patient and at the operating points."""

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.evaluate.dice import dice
from cervibench.evaluate.metrics import (
    Metrics,
    Weights,
    auc,
    bootstrap,
    classification,
    mean_of_defined,
    rates_of_calls,
    segmentation,
)
from cervibench.evaluate.predictions import Predictions
from cervibench.specs import Task

KEPT_BITS = 44  # of the 53 of a mean; the rest hold its rounding errors


class Scorer:
    """Scores any method's results on one task, always with the same resamples of the column `unit`."""

    def __init__(self, samples: pd.DataFrame, task: Task, resamples: int, seed: int, unit: str = "group") -> None:
        """`samples` are the tested ones in the predictions' order, with their `truth` and `patient`."""
        self.task, self.samples = task, samples
        self.segments, self.screening = task.segments, task.screening
        self.primary = "dice" if task.segments else "auc"
        self.truth = self.samples["truth"].to_numpy()
        self.weights = bootstrap(self.samples[unit], resamples, seed)
        self.patient = pd.factorize(self.samples["patient"])[0]

    def weights_of(self, predictions: Predictions) -> Weights:
        """The bootstrap's, for each of its entries."""
        return self.weights.of(self.samples.index.get_indexer(predictions.rows))

    def all_metrics(self, predictions: Predictions) -> Metrics:
        metrics = self.per_image(predictions)
        metrics |= {f"patient_{name}": vector for name, vector in self.per_patient(predictions).items()}
        return metrics | (self.at_thresholds(predictions) if self.screening else {})

    def per_image(self, predictions: Predictions) -> Metrics:
        scores, folds = predictions.repeated_scores, predictions.repeated_folds
        if self.segments:
            return segmentation(scores, self.weights)
        return classification(self.truth, scores, folds, self.weights, self.screening)

    def at_thresholds(self, predictions: Predictions) -> Metrics:
        """Undefined for an operating point that some training fold could not set."""
        metrics = {}
        for point, flagged in predictions.flags().items():
            calls = predictions.by_repeat(flagged == 1).astype(int)
            found = rates_of_calls(self.truth, calls, 2, self.weights, screening=True)
            for name in ("sensitivity", "specificity"):
                metrics[f"{name}_{point}"] = np.where(np.isnan(flagged).any(), np.nan, found[name])
        return metrics

    def per_patient(self, predictions: Predictions) -> Metrics:
        """A patient's score is the mean over their images.

        They are positive if any image is, or, in a task without a positive class, have their images' commonest class.
        """
        scores, folds = predictions.repeated_scores, predictions.repeated_folds
        first_images = np.unique(self.patient, return_index=True)[1]
        weights = self.weights.of(first_images)
        if self.segments:
            return {"dice": weights.mean(means_by(self.patient, dice(scores).mean(axis=0)[:, None])[:, 0])}

        shares = means_by(self.patient, np.eye(scores.shape[2])[self.truth])
        truth = (shares[:, 1] > 0).astype(int) if self.screening else shares.argmax(axis=1)
        means = np.stack([means_by(self.patient, repeat) for repeat in scores])
        metrics = classification(truth, means, folds[:, first_images], weights, self.screening)
        if (folds != folds[:, first_images[self.patient]]).any():
            metrics["auc"] = mean_of_defined([self._auc_of_split_patients(truth, *each) for each in zip(scores, folds)])
        return metrics

    def _auc_of_split_patients(self, truth: Array, scores: Array, fold: Array) -> Array:
        """A patient counts in each fold that holds images of theirs, with the mean of those."""
        _, first, part = np.unique(self.patient * (fold.max() + 1) + fold, return_index=True, return_inverse=True)
        return auc(truth[self.patient[first]], means_by(part, scores), fold[first], self.weights.of(first))

    def per_fold(self, predictions: Predictions) -> Array:
        """The primary metric in each fold of each repeat."""
        values = []
        for scores, fold in zip(predictions.repeated_scores, predictions.repeated_folds):
            each = Weights(fold, np.eye(fold.max() + 1, dtype=np.uint8))
            values.append(each.mean(dice(scores)) if self.segments else auc(self.truth, scores, fold, each))
        return np.concatenate(values)


def means_by(unit: Array, values: Array) -> Array:
    """The mean of each unit's rows. Means that are equal on paper are equal here, whatever the number of rows."""
    first = values[np.unique(unit, return_index=True)[1]]
    sums = np.column_stack([np.bincount(unit, column) for column in (values - first[unit]).T])
    fraction, exponent = np.frexp(first + sums / np.bincount(unit)[:, None])
    return np.ldexp(np.rint(np.ldexp(fraction, KEPT_BITS)), exponent - KEPT_BITS)
