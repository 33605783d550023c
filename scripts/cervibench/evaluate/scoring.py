"""Scoring a data set's methods: the benchmark's rows, the leakage gaps, and the comparisons."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.dice import dice
from cervibench.evaluate.metrics import Metrics, Weights, auc, bootstrap, classification, estimate, segmentation
from cervibench.evaluate.statistics import differences_from_best
from cervibench.store import write_table

Spec = Mapping[str, Any]
COLUMNS = ["dataset", "task", "method", "protocol", "metric", "value", "ci_low", "ci_high", "needs_annotation", "note"]


class Scorer:
    """Scores any method's results on one task, always with the same resamples."""

    def __init__(self, data: Dataset, task: str, resamples: int, seed: int, unit: str = "group") -> None:
        self.samples = data.task(task)
        self.segments, self.screening = (data.plan["tasks"][task][key] for key in ("segments", "screening"))
        self.primary = "dice" if self.segments else "auc"
        self.truth = self.samples["truth"].to_numpy()
        self.weights = bootstrap(self.samples[unit], resamples, seed)
        self.patient = pd.factorize(self.samples["patient"])[0]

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

    def per_fold(self, scores: Array, folds: Array) -> Array:
        """The primary metric in each fold of each repeat."""
        values = []
        for repeat, fold in zip(scores, folds):
            each = Weights(fold, np.eye(folds.max() + 1, dtype=np.uint8))
            values.append(each.mean(dice(repeat)) if self.segments else auc(self.truth, repeat, each))
        return np.concatenate(values)

    def _pooled(self, values: Array) -> Array:
        return (
            np.column_stack([np.bincount(self.patient, column) for column in values.T])
            / np.bincount(self.patient)[:, None]
        )


def all_scores(data: Dataset, methods: Sequence[Spec]) -> dict[str, Array]:
    families = dict.fromkeys(method["family"] for method in methods)
    return {key: scores for family in families for key, scores in data.scores(family).items()}


def score_dataset(data: Dataset, methods: Sequence[Spec], resamples: int, seed: int, out: Path) -> None:
    """Write the benchmark's rows. Two derived protocols join those that were run: `leakage_gap` and `from_best`."""
    results = all_scores(data, methods)
    rows = []
    for task, declared in data.plan["tasks"].items():
        scorer = Scorer(data, task, resamples, seed)
        by_day = Scorer(data, task, resamples, seed, "day") if "by_day" in declared["protocols"] else scorer
        entrants, primary = [method for method in methods if task in method["runs"]], []
        for method in entrants:
            found = {}
            for protocol in method["runs"][task]:
                key, judge = f"{task}/{protocol}/{method['name']}", by_day if protocol == "by_day" else scorer
                found[protocol] = _metrics(judge, results[key], results.get(f"{key}/flagged"))
            if "random_split" in found:
                shown = ("dice",) if scorer.segments else ("accuracy", "balanced_accuracy", "auc")
                found["leakage_gap"] = {name: found["random_split"][name] - found["leak_free"][name] for name in shown}
            primary.append(found["leak_free"][scorer.primary])
            rows += [
                _row(data, task, method, protocol, metric, estimate(vector))
                for protocol, metrics in found.items()
                for metric, vector in metrics.items()
            ]
        for method, gap, margin in zip(entrants, *differences_from_best(np.stack(primary))[1:]):
            rows.append(_row(data, task, method, "from_best", scorer.primary, (gap, gap - margin, gap + margin)))
    write_table(out, pd.DataFrame(rows, columns=COLUMNS))
    for file in data.root.glob("predictions/*/*/*.csv"):  # of methods that the settings no longer hold
        if file.parent.name != "as_published" and "/".join(file.with_suffix("").parts[-3:]) not in results:
            file.unlink()


def _metrics(scorer: Scorer, scores: Array, flagged: Array | None) -> Metrics:
    metrics = scorer.per_image(scores) | {
        f"patient_{name}": value for name, value in scorer.per_patient(scores).items()
    }
    if flagged is not None and scorer.screening:
        cautious = scorer.per_image(np.eye(2)[flagged.astype(int)])
        metrics |= {f"{name}_at_95": cautious[name] for name in ("sensitivity", "specificity")}
    return metrics


def _row(
    data: Dataset, task: str, method: Spec, protocol: str, metric: str, values: Sequence[float]
) -> tuple[Any, ...]:
    note = "; ".join(filter(None, [*data.plan["marks"], method["note"]]))
    return (data.name, task, method["name"], protocol, metric, *values, method["needs_annotation"], note)
