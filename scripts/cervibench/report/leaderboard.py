"""One task under one protocol: the leaderboard, the tests, the curves and the worst errors."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.boards import Board
from cervibench.evaluate.occlusion import HeatMaps
from cervibench.evaluate.operating_points import Thresholds
from cervibench.evaluate.scoring import FROM_BEST, OVER_CLINICAL, comparison_name
from cervibench.evaluate.statistics import friedman
from cervibench.figures import charts
from cervibench.figures.heat_maps import LEGEND, heat_gallery
from cervibench.figures.page import PageWriter
from cervibench.figures.ranks import rank_test
from cervibench.models.splits import group_folds
from cervibench.report.contents import TaskResult
from cervibench.segment.regions import EXPERT_COLOUR, REGION, overlay
from cervibench.specs import EXPERT, LEAK_FREE, ORIGINAL, RANDOM_SPLIT

BLOCKS = 5
OPERATING_POINTS = (
    " Both thresholds are set on the training images: at balance, for equal sensitivity and specificity; at 95, for"
    " 95% sensitivity. Balanced accuracy is of the class with the highest score."
)


class Leaderboard:
    def __init__(self, data: Dataset, board: Board, scores: pd.DataFrame, page: PageWriter) -> None:
        self.data, self.board, self.task, self.page = data, board, board.task, page
        self.name = board.task.name if board.protocol == LEAK_FREE else f"{board.task.name}_{board.protocol}"
        self.scorer = board.scorer(resamples=0, seed=0)
        self.metric = self.scorer.primary
        indexed = scores[scores["task"] == board.task.name].set_index(["protocol", "metric", "method"])
        self.scores = indexed.sort_index()[["value", "ci_low", "ci_high"]]

        self.runs = {method.name: run for method, run in zip(board.methods, board.runs)}
        declared = [vars(method) | {"label": method.label, "note": board.note(method)} for method in board.methods]
        scored = pd.DataFrame(declared).set_index("name").join(self.scores.loc[board.protocol, self.metric])
        self.ranked = scored.sort_values("value", ascending=False, kind="stable")
        self.controls = self.ranked[self.ranked["role"] == "control"]
        unaided = self.ranked[~self.ranked["role"].isin(["control", "ablation"]) & ~self.ranked["needs_annotation"]]
        self.best = (unaided if len(unaided) else self.ranked).index[0]
        self.shown = self.ranked[self.ranked["headline"] | (self.ranked.index == self.best)]

    def write(self) -> None:
        self._tables()
        self._over_clinical()
        if self.board.protocol == LEAK_FREE:
            self._chart()
        self._tests()
        if not self.task.segments:
            self._curves()
        if not self.page.anonymous:
            self._worst_errors()

    def write_heat_maps(self, maps: HeatMaps) -> None:
        for (task, method), by_image in maps.items():
            if (task, LEAK_FREE) == (self.task.name, self.board.protocol):
                caption = f"The worst cases of {method}, by the fold that did not train on each. {LEGEND}"
                figure = heat_gallery(self.data, self.task, by_image)
                self.page.figure(f"{self.name}_heat_{method}", figure, caption, [self.ranked["note"][method]])

    def result(self, section: str) -> TaskResult:
        best = self.ranked.loc[self.best]
        control = self.controls[~self.controls["needs_annotation"]].iloc[0]
        return TaskResult(
            task=self.task.name,
            protocol=self.board.protocol,
            section=section,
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

    def values(self, protocol: str, metric: str, column: str = "value") -> pd.Series:
        """In the order of `ranked`."""
        return self.scores.loc[protocol, metric][column].reindex(self.ranked.index)

    def intervals(self, protocol: str, metric: str) -> list[str]:
        return list(
            map(interval_text, *(self.values(protocol, metric, end) for end in ("ci_low", "ci_high")), strict=True)
        )

    def table(self, name: str, columns: Mapping[str, Any], caption: str, folded: bool = False) -> None:
        """With a row for each method."""
        start = {"method": self.ranked["label"], "kind": self.ranked["role"]}
        frame = pd.DataFrame({**start, **columns, "note": self.ranked["note"]})
        self.page.table(f"{self.name}_{name}", frame, caption, folded)

    def rates(self) -> list[str]:
        if self.task.screening:
            at_thresholds = [
                f"{rate}_{point}" for point in Thresholds._fields for rate in ("sensitivity", "specificity")
            ]
            return ["balanced_accuracy", *at_thresholds]
        return ["balanced_accuracy", *(["sensitivity", "specificity"] if self.task.segments else ["accuracy"])]

    def _tables(self) -> None:
        protocol, metric = self.board.protocol, self.metric
        from_best = comparison_name(FROM_BEST, protocol)
        columns = {metric: self.ranked["value"], "95% interval": self.intervals(protocol, metric)}
        columns |= {name: self.values(protocol, name) for name in [*self.rates(), f"patient_{metric}"]}
        columns |= {FROM_BEST: self.values(from_best, metric), "joint interval": self.intervals(from_best, metric)}
        caption = (
            f"Leaderboard, {self.board.in_words} ({protocol}). from_best is the paired difference in {metric} from the "
            "top row; its intervals hold for all pairs of methods at once. † needs an expert's annotation at test time."
        )
        self.table("leaderboard", columns, caption + OPERATING_POINTS * self.task.screening)

        every = self.scores.loc[protocol].index.unique("metric")
        caption = f"Every metric under {protocol}; benchmark.csv has their intervals."
        self.table("metrics", {name: self.values(protocol, name) for name in every}, caption, folded=True)

    def _over_clinical(self) -> None:
        comparison = comparison_name(OVER_CLINICAL, self.board.protocol)
        if comparison in self.scores.index:
            gains = self.scores.loc[comparison, self.metric]
            frame = self.ranked.loc[gains.index, ["label", "value", "note"]].set_axis(
                ["method", self.metric, "note"], axis=1
            )
            frame.insert(2, "less control_clinical", gains["value"])
            frame.insert(3, "95% interval", list(map(interval_text, gains["ci_low"], gains["ci_high"], strict=True)))
            caption = f"What the image adds to the clinical columns, {self.board.in_words}: the paired difference."
            self.page.table(f"{self.name}_over_clinical", frame, caption)

    def _chart(self) -> None:
        figure, (axes,) = charts.panels(1, 1, 8, 1 + 0.21 * len(self.shown))
        rows = self.shown.assign(method=self.shown["label"], random_split=self.values(RANDOM_SPLIT, self.metric))
        charts.leaderboard(axes, rows, self.metric)
        figure.legend(loc="outside right upper")
        caption = "Each paper's named method, the controls, a logistic model on each feature set, and the best method."
        self.page.figure(f"{self.name}_chart", figure, caption, self.shown["note"])

    def _tests(self) -> None:
        compared = self.ranked[self.ranked["headline"]]
        runs = [self.runs[method] for method in compared.index]
        if one_test_set := not runs[0].fold.any():
            parts = self._parts()
            runs = [replace(run, fold=parts) for run in runs]
        blocks = np.column_stack(list(map(self.scorer.per_fold, runs)))
        blocks = blocks[np.isfinite(blocks).all(axis=1)]
        if min(blocks.shape) < 2:
            return

        about = (
            f"Under {self.board.protocol}, the blocks are the {len(blocks)} test folds in which {self.metric} is "
            "defined. They share training images and are not independent, so these p values are too small."
        )
        if one_test_set:
            about = f"Under {self.board.protocol}, the blocks are {len(blocks)} parts of the test set's patients."
        rank_test(self.page, self.name, list(compared["label"]), friedman(blocks), about, compared["note"])

    def _parts(self) -> Array:
        return group_folds(self.scorer.truth, self.board.samples["group"].to_numpy(), BLOCKS, seed=0)

    def _curves(self) -> None:
        papers = self.ranked[self.ranked["headline"] & (self.ranked["role"] == "paper")]
        names = list(dict.fromkeys([self.best, *papers.index[:2], self.controls.index[0]]))
        runs = {self.ranked["label"][name]: self.runs[name] for name in names}
        figure, axes = charts.panels(1, 3, 3.6, 3.6)
        charts.roc(axes[0], runs, "ROC")
        charts.calibration(axes[1], runs, "Calibration")
        charts.confusion(axes[2], self.runs[self.best], self.best)
        caption = (
            f"Under {self.board.protocol}: the best method that needs no annotation, the best two of the papers' named "
            "methods, and the best control."
        )
        self.page.figure(f"{self.name}_curves", figure, caption, self.ranked["note"][names])

    def _worst_errors(self) -> None:
        run, truth, classes = self.runs[self.best], self.scorer.truth, self.task.classes
        mean, quality = run.repeated_scores.mean(axis=0), run.quality(self.task.segments)

        cells = []
        for row in run.worst(self.task.segments):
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
        caption = f"The worst cases of {self.best} under {self.board.protocol}, with {shown}."
        self.page.figure(f"{self.name}_errors", figure, caption, [self.ranked["note"][self.best]])


def interval_text(low: float, high: float) -> str:
    return "undefined" if np.isnan(low) else f"[{low:.3f}, {high:.3f}]"
