"""A data set's page: its checks and, per task, the leaderboard, the tests, the curves and the worst errors."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.dice import dice
from cervibench.evaluate.operating_points import Thresholds
from cervibench.evaluate.predictions import Predictions, ResultKey, Results
from cervibench.evaluate.scoring import Scorer
from cervibench.evaluate.statistics import friedman
from cervibench.figures import charts
from cervibench.figures.page import PageWriter
from cervibench.figures.ranks import rank_test
from cervibench.report.checks import data_checks
from cervibench.report.contents import DatasetPage, TaskResult
from cervibench.segment.regions import EXPERT_COLOUR, REGION, overlay
from cervibench.specs import EXPERT, LEAK_FREE, ORIGINAL, Method, Task

WORST = 8
OPERATING_POINTS = (
    " Both thresholds are set inside each training fold: at balance, for equal sensitivity and specificity; at 95, for"
    " 95% sensitivity. Balanced accuracy is of the class with the highest score."
)


def write_comparison(
    data: Dataset, methods: Sequence[Method], results: Results, scores: pd.DataFrame, page: PageWriter
) -> DatasetPage:
    tasks = []
    for task in data.summary.tasks:
        page.section = f"Task: {task.name}"
        comparison = Comparison(data, task, methods=methods, results=results, scores=scores, page=page)
        comparison.leaderboards()
        comparison.tests()
        if not task.segments:
            comparison.curves()
        if not page.anonymous:
            comparison.worst_errors()
        tasks.append(comparison.summary())

    page.section = "Data checks"
    data_checks(data, page)
    return DatasetPage(
        dataset=data.name,
        modality=data.summary.modality,
        images=len(data.samples),
        groups=data.samples["group"].nunique(),
        digest=data.summary.digest,
        remarks=data.summary.remarks + data.summary.skipped,
        tasks=tuple(tasks),
        page=page.page(),
    )


class Comparison:
    def __init__(
        self,
        data: Dataset,
        task: Task,
        *,
        methods: Sequence[Method],
        results: Results,
        scores: pd.DataFrame,
        page: PageWriter,
    ) -> None:
        self.data, self.task, self.results, self.page = data, task, results, page
        self.scorer = Scorer(data, task, resamples=0, seed=0)
        self.metric = self.scorer.primary
        indexed = scores[scores["task"] == task.name].set_index(["protocol", "metric", "method"])
        self.scores = indexed.sort_index()[["value", "ci_low", "ci_high"]]

        self.methods = {method.name: method for method in methods if method.protocols(task.name)}
        declared = pd.DataFrame(map(vars, self.methods.values())).set_index("name")
        scored = declared.join(self.scores.loc[LEAK_FREE, self.metric])
        self.ranked = scored.sort_values("value", ascending=False, kind="stable")
        self.controls = self.ranked[self.ranked["role"] == "control"]
        unaided = self.ranked[~self.ranked["role"].isin(["control", "ablation"]) & ~self.ranked["needs_annotation"]]
        self.best = (unaided if len(unaided) else self.ranked).index[0]

    def label(self, method: str) -> str:
        return self.methods[method].label

    def result(self, method: str) -> Predictions:
        return self.results[ResultKey(self.task.name, LEAK_FREE, method)]

    def leaderboards(self) -> None:
        ranked, metric = self.ranked, self.metric
        columns = {metric: ranked["value"], "95% interval": self._interval(LEAK_FREE, metric)}
        columns |= {name: self._values(LEAK_FREE, name) for name in [*self._rates(), f"patient_{metric}"]}
        columns |= {
            "from_best": self._values("from_best", metric),
            "joint interval": self._interval("from_best", metric),
        }
        caption = (
            f"Leaderboard, patients kept apart (leak_free). from_best is the paired difference in {metric} from the "
            "top row; its intervals hold for all pairs of methods at once. † needs an expert's annotation at test time."
        )
        self._table("leaderboard", columns, caption + OPERATING_POINTS * self.task.screening)
        every = self.scores.loc[LEAK_FREE].index.unique("metric")
        caption = "Every metric under leak_free; benchmark.csv has their intervals."
        self._table("metrics", {name: self._values(LEAK_FREE, name) for name in every}, caption, folded=True)
        protocols = [*self.task.protocols, "leakage_gap"]
        columns = {protocol: self._values(protocol, metric) for protocol in protocols}
        caption = f"{metric} under each split. The leakage gap is images split at random minus patients kept apart."
        self._table("leakage", columns | {"95% interval": self._interval("leakage_gap", metric)}, caption, folded=True)

        shown = ranked[ranked["headline"] | (ranked.index == self.best)]
        figure, (axes,) = charts.panels(1, 1, 8, 1 + 0.21 * len(shown))
        rows = shown.assign(method=shown.index.map(self.label), random_split=self._values("random_split", metric))
        charts.leaderboard(axes, rows, metric)
        figure.legend(loc="outside right upper")
        caption = "Each paper's named method, the controls, a logistic model on each feature set, and the best method."
        self.page.figure(f"{self.task.name}_chart", figure, caption, shown["note"])

    def tests(self) -> None:
        shown = self.ranked[self.ranked["headline"]]
        blocks = np.column_stack([self.scorer.per_fold(self.result(method)) for method in shown.index])
        blocks = blocks[np.isfinite(blocks).all(axis=1)]
        if min(blocks.shape) > 1:
            about = (
                f"The blocks are the {len(blocks)} test folds in which {self.metric} is defined. Folds of one data "
                "set share training images and are not independent, so these p values are too small."
            )
            rank_test(
                self.page, self.task.name, list(map(self.label, shown.index)), friedman(blocks), about, shown["note"]
            )

    def curves(self) -> None:
        papers = self.ranked[self.ranked["headline"] & (self.ranked["role"] == "paper")]
        names = list(dict.fromkeys([self.best, *papers.index[:2], self.controls.index[0]]))
        runs = {self.label(name): self.result(name) for name in names}
        figure, axes = charts.panels(1, 3, 3.6, 3.6)
        charts.roc(axes[0], runs, "ROC")
        charts.calibration(axes[1], runs, "Calibration")
        charts.confusion(axes[2], runs[self.label(self.best)], self.best)
        caption = (
            "Under leak_free: the best method that needs no annotation, the papers' best two, and the best control."
        )
        self.page.figure(f"{self.task.name}_curves", figure, caption, self.ranked["note"][names])

    def worst_errors(self) -> None:
        scores, truth, classes = self.result(self.best).repeated_scores, self.scorer.truth, self.task.classes
        mean = scores.mean(axis=0)
        quality = dice(scores).mean(axis=0) if self.task.segments else mean[np.arange(len(truth)), truth]

        cells = []
        for row in np.argsort(quality, kind="stable")[:WORST]:
            image = self.scorer.samples["image"].iloc[row]
            picture = self.data.picture(ORIGINAL, image)
            if self.task.segments:
                picture = overlay(picture, self.data.picture(EXPERT, image) == REGION, EXPERT_COLOUR)
                outcome = f"Dice {quality[row]:.2f}"
            else:
                outcome = f"{classes[truth[row]]}: {quality[row]:.2f}\ncalled {classes[mean[row].argmax()]}"
            cells.append((f"{image}\n{outcome}", picture))

        figure = charts.gallery([row for row in (cells[:4], cells[4:]) if row])
        shown = "the expert's outline" if self.task.segments else "its score for the true class"
        caption = f"The worst cases of {self.best}, with {shown}."
        self.page.figure(f"{self.task.name}_errors", figure, caption, [self.methods[self.best].note])

    def summary(self) -> TaskResult:
        best = self.ranked.loc[self.best]
        control = self.controls[~self.controls["needs_annotation"]].iloc[0]
        return TaskResult(
            task=self.task.name,
            metric=self.metric,
            best=self.best,
            value=best["value"],
            ci_low=best["ci_low"],
            ci_high=best["ci_high"],
            note=best["note"],
            control=control.name,
            control_value=control["value"],
            methods=len(self.ranked),
        )

    def _rates(self) -> list[str]:
        if self.task.screening:
            at_thresholds = [
                f"{rate}_{point}" for point in Thresholds._fields for rate in ("sensitivity", "specificity")
            ]
            return ["balanced_accuracy", *at_thresholds]
        return ["balanced_accuracy", *(["sensitivity", "specificity"] if self.task.segments else ["accuracy"])]

    def _values(self, protocol: str, metric: str, column: str = "value") -> pd.Series:
        return self.scores.loc[protocol, metric][column].reindex(self.ranked.index)

    def _interval(self, protocol: str, metric: str) -> list[str]:
        bounds = zip(*(self._values(protocol, metric, column) for column in ("ci_low", "ci_high")))
        return ["undefined" if np.isnan(low) else f"[{low:.3f}, {high:.3f}]" for low, high in bounds]

    def _table(self, name: str, columns: Mapping[str, Any], caption: str, folded: bool = False) -> None:
        start = {"method": self.ranked.index.map(self.label), "kind": self.ranked["role"]}
        self.page.table(
            f"{self.task.name}_{name}", pd.DataFrame({**start, **columns, "note": self.ranked["note"]}), caption, folded
        )
