"""A data set's page: its checks and, per task, the leaderboard, the tests, the curves and the worst errors."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.dice import dice
from cervibench.evaluate.predictions import as_run
from cervibench.evaluate.scoring import Scorer, all_scores
from cervibench.evaluate.statistics import friedman
from cervibench.report import charts
from cervibench.report.checks import data_checks
from cervibench.report.folio import Folio
from cervibench.report.ranks import rank_test
from cervibench.segment.regions import EXPERT, REGION, overlay
from cervibench.store import read_frame

WORST = 8


def write_comparison(data: Dataset, settings: Mapping[str, Any], out: Path) -> None:
    folio = Folio(out, data.plan["marks"], settings["anonymous_report"])
    scores, results = read_frame(data.root / "cache" / "jobs" / "scores.parquet"), all_scores(data, settings["methods"])
    summary = []
    for task in data.plan["tasks"]:
        folio.section = f"Task: {task}"
        methods = pd.DataFrame(method for method in settings["methods"] if task in method["runs"]).set_index("name")
        comparison = Comparison(data, task, methods, scores[scores["task"] == task], results, folio)
        comparison.leaderboards()
        comparison.tests()
        if not comparison.scorer.segments:
            comparison.curves()
        if not folio.anonymous:
            comparison.worst_errors()
        summary.append(comparison.summary())
    folio.section = "Data checks"
    data_checks(data, folio)
    facts = {"images": len(data.samples), "groups": data.samples["group"].nunique(), "digest": data.plan["digest"]}
    folio.close(
        summary=summary, modality=data.plan["modality"], remarks=data.plan["remarks"] + data.plan["skipped"], **facts
    )


class Comparison:
    def __init__(
        self,
        data: Dataset,
        task: str,
        methods: pd.DataFrame,
        scores: pd.DataFrame,
        results: dict[str, Array],
        folio: Folio,
    ) -> None:
        self.data, self.task, self.results, self.folio = data, task, results, folio
        self.scorer = Scorer(data, task, 0, 0)
        self.metric = self.scorer.primary
        self.scores = scores.set_index(["protocol", "metric", "method"]).sort_index()[["value", "ci_low", "ci_high"]]
        self.ranked = methods.join(self.scores.loc["leak_free", self.metric]).sort_values(
            "value", ascending=False, kind="stable"
        )
        self.controls = self.ranked[self.ranked["role"] == "control"]
        unaided = self.ranked[~self.ranked["role"].isin(["control", "ablation"]) & ~self.ranked["needs_annotation"]]
        self.best = (unaided if len(unaided) else self.ranked).index[0]

    def label(self, method: str) -> str:
        return method + " †" * bool(self.ranked["needs_annotation"][method])

    def result(self, method: str) -> Array:
        return self.results[f"{self.task}/leak_free/{method}"]

    def leaderboards(self) -> None:
        ranked, metric = self.ranked, self.metric
        others = ["sensitivity", "specificity"] if self.scorer.screening or self.scorer.segments else ["accuracy"]
        columns = {metric: ranked["value"], "95% interval": self._interval("leak_free", metric)}
        columns |= {
            name: self._values("leak_free", name) for name in ["balanced_accuracy", *others, f"patient_{metric}"]
        }
        columns |= {
            "from_best": self._values("from_best", metric),
            "joint interval": self._interval("from_best", metric),
        }
        caption = (
            f"Leaderboard, patients kept apart (leak_free). from_best is the paired difference in {metric} from the "
            "top row; its intervals hold for all pairs of methods at once. † needs an expert's annotation at test time."
        )
        self._table("leaderboard", columns, caption)
        every = self.scores.loc["leak_free"].index.unique("metric")
        caption = "Every metric under leak_free; benchmark.csv has their intervals."
        self._table("metrics", {name: self._values("leak_free", name) for name in every}, caption, folded=True)
        protocols = [*self.data.plan["tasks"][self.task]["protocols"], "leakage_gap"]
        columns = {protocol: self._values(protocol, metric) for protocol in protocols}
        caption = f"{metric} under each split. The leakage gap is images split at random minus patients kept apart."
        self._table("leakage", columns | {"95% interval": self._interval("leakage_gap", metric)}, caption, folded=True)

        shown = ranked[ranked["headline"] | (ranked.index == self.best)]
        figure, (axes,) = charts.panels(1, 1, 8, 1 + 0.21 * len(shown))
        rows = shown.assign(method=shown.index.map(self.label), random_split=self._values("random_split", metric))
        charts.leaderboard(axes, rows, metric)
        figure.legend(loc="outside right upper")
        caption = "Each paper's named method, the controls, a logistic model on each feature set, and the best method."
        self.folio.figure(f"{self.task}_chart", figure, caption, shown["note"])

    def tests(self) -> None:
        shown = self.ranked[self.ranked["headline"]]
        folds = self.data.folds(self.task, "leak_free")
        blocks = np.column_stack([self.scorer.per_fold(self.result(method), folds) for method in shown.index])
        blocks = blocks[np.isfinite(blocks).all(axis=1)]
        if min(blocks.shape) > 1:
            about = (
                f"The blocks are the {len(blocks)} test folds in which {self.metric} is defined. Folds of one data "
                "set share training images and are not independent, so these p values are too small."
            )
            rank_test(self.folio, self.task, list(map(self.label, shown.index)), friedman(blocks), about, shown["note"])

    def curves(self) -> None:
        papers = self.ranked[self.ranked["headline"] & (self.ranked["role"] == "paper")]
        names = list(dict.fromkeys([self.best, *papers.index[:2], self.controls.index[0]]))
        runs = {self.label(name): as_run(self.data, self.task, "leak_free", self.result(name)) for name in names}
        figure, axes = charts.panels(1, 3, 3.6, 3.6)
        charts.roc(axes[0], runs, "ROC")
        charts.calibration(axes[1], runs, "Calibration")
        charts.confusion(axes[2], runs[self.label(self.best)], self.best)
        caption = (
            "Under leak_free: the best method that needs no annotation, the papers' best two, and the best control."
        )
        self.folio.figure(f"{self.task}_curves", figure, caption, self.ranked["note"][names])

    def worst_errors(self) -> None:
        result, samples, truth = self.result(self.best), self.scorer.samples, self.scorer.truth
        classes, mean = self.data.plan["tasks"][self.task]["classes"], result.mean(axis=0)
        quality = dice(result).mean(axis=0) if self.scorer.segments else mean[np.arange(len(truth)), truth]
        cells = []
        for row in np.argsort(quality, kind="stable")[:WORST]:
            image = samples["image"].iloc[row]
            picture = self.data.picture("original", image)
            if self.scorer.segments:
                picture = overlay(picture, self.data.picture("expert", image) == REGION, EXPERT)
                cells.append((f"{image}\nDice {quality[row]:.2f}", picture))
            else:
                cells.append(
                    (
                        f"{image}\n{classes[truth[row]]}: {quality[row]:.2f}\ncalled {classes[mean[row].argmax()]}",
                        picture,
                    )
                )
        shown = "the expert's outline" if self.scorer.segments else "its score for the true class"
        figure = charts.gallery([row for row in (cells[:4], cells[4:]) if row])
        caption = f"The worst cases of {self.best}, with {shown}."
        self.folio.figure(f"{self.task}_errors", figure, caption, [self.ranked["note"][self.best]])

    def summary(self) -> dict[str, Any]:
        """The best method without annotation, against the best control that has none either."""
        best, control = self.ranked.loc[self.best], self.controls[~self.controls["needs_annotation"]].iloc[0]
        return {
            "task": self.task,
            "metric": self.metric,
            "best": self.best,
            **best[["value", "ci_low", "ci_high", "note"]],
            "control": control.name,
            "control_value": control["value"],
            "methods": len(self.ranked),
        }

    def _values(self, protocol: str, metric: str, column: str = "value") -> pd.Series:
        return self.scores.loc[protocol, metric][column].reindex(self.ranked.index)

    def _interval(self, protocol: str, metric: str) -> list[str]:
        bounds = zip(*(self._values(protocol, metric, column) for column in ("ci_low", "ci_high")))
        return ["undefined" if np.isnan(low) else f"[{low:.3f}, {high:.3f}]" for low, high in bounds]

    def _table(self, name: str, columns: Mapping[str, Any], caption: str, folded: bool = False) -> None:
        start = {"method": self.ranked.index.map(self.label), "kind": self.ranked["role"]}
        self.folio.table(
            f"{self.task}_{name}", pd.DataFrame({**start, **columns, "note": self.ranked["note"]}), caption, folded
        )
