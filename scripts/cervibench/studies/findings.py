"""What a study's `outputs` work with, and the side-by-side tables that every study gets."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.metrics import Estimate, Metrics, Weights, classification, estimate, segmentation
from cervibench.evaluate.predictions import Run, as_run, read_runs
from cervibench.evaluate.scoring import Scorer, all_scores
from cervibench.plan.code import load
from cervibench.report.folio import Folio
from cervibench.segment.regions import EXPERT, REGION, overlay
from cervibench.studies.reproduction import published_figures

Estimates = Mapping[str, Estimate]
STAND_IN = "stand-in data"


class Finding(NamedTuple):
    """Our metrics for one item of a paper's tables, under the two protocols."""

    as_published: Estimates
    leak_free: Estimates
    note: str = ""


class Study:
    """One paper on one data set."""

    def __init__(self, name: str, job: Mapping[str, Any], out: Path) -> None:
        self.name, self.data = name, Dataset(job["root"])
        self.task, self.methods, self.settings, self.seed = (
            job["setup"][key] for key in ("task", "methods", "settings", "seed")
        )
        self.own_data = name in self.data.plan["own_data_of"]
        self.folio = Folio(out, [STAND_IN] * (not self.own_data) + self.data.plan["marks"], job["anonymous_report"])
        self.scorer = Scorer(self.data, self.task, job["resamples"], self.seed)
        self.samples = self.scorer.samples
        self.classes = self.data.plan["tasks"][self.task]["classes"]
        self.published_runs = read_runs(self.data.root / "cache" / "jobs" / "as_published" / f"{name}.npz")
        self.mask_task = next((task for task, about in self.data.plan["tasks"].items() if about["segments"]), None)
        self.mask_scorer = Scorer(self.data, self.mask_task, job["resamples"], self.seed) if self.mask_task else None
        self._results = all_scores(self.data, list(self.methods.values()))

    def result(self, method: str) -> Array:
        """A method's leak_free results [repeat, image, …]."""
        return self._results[f"{self.mask_task if self.methods[method]['segments'] else self.task}/leak_free/{method}"]

    def leak_free_run(self, method: str) -> Run:
        return as_run(self.data, self.task, "leak_free", self.result(method))

    def weights(self, rows: Array) -> Weights:
        """The bootstrap's weights for positions in the samples table."""
        return self.scorer.weights.of(self.samples.index.get_indexer(rows))

    def as_published(self, method: str) -> Metrics:
        run = self.published_runs[method]
        return classification(run.truth, run.scores[None], self.weights(run.rows), self.scorer.screening)

    def leak_free(self, method: str) -> Estimates:
        return estimates(self.scorer.per_image(self.result(method)))

    def finding(self, method: str) -> Finding:
        return Finding(estimates(self.as_published(method)), self.leak_free(method), self.methods[method]["note"])

    def accuracy(self, run: Run) -> Estimates:
        return {"accuracy": estimate(self.weights(run.rows).mean(run.predicted == run.truth))}

    def per_pixel(self, method: str) -> Finding:
        """The study's segmentation, kept on the images that `method` calls abnormal and empty on the others."""
        if not self.mask_scorer:
            return Finding({}, {}, "no expert masks")
        found = []
        for run in (self.published_runs[method], self.leak_free_run(method)):
            position = self.mask_scorer.samples.index.get_indexer(run.rows)
            counts = self.result(f"{self.name}_threshold")[0, position[position >= 0]]
            empty = np.column_stack(
                [counts[:, :2].sum(axis=1), 0 * counts[:, 0], counts[:, 2:].sum(axis=1), 0 * counts[:, 0]]
            )
            masked = run.where(position >= 0)
            kept = np.where(masked.predicted[:, None] == 1, counts, empty)
            found.append(estimates(segmentation(kept[None], self.weights(masked.rows))))
        return Finding(found[0], found[1], "images with an expert's mask only")

    def examples(self, per_class: int) -> list[tuple[str, str]]:
        """(image, class) at random, not picked by any result; those with an expert's mask come first."""
        shuffled = self.samples.sample(frac=1, random_state=self.seed).sort_values(
            "masked", ascending=False, kind="stable"
        )
        chosen = shuffled.groupby("truth").head(per_class).sort_values("truth", kind="stable")
        return [(image, self.classes[truth]) for image, truth in zip(chosen["image"], chosen["truth"])]

    def gallery_row(self, image: str, label: str, steps: Sequence[str]) -> list[tuple[str, Array]]:
        """An image's pictures, the original under its label. An overlay also gets the expert's outline, in blue."""
        cells = []
        for step in steps:
            picture = self.data.picture(step, image)
            if step.endswith("_overlay") and self.data.path("expert", image).exists():
                picture = overlay(picture, self.data.picture("expert", image) == REGION, EXPERT)
            cells.append((label if step == "original" else step.replace("_", " "), picture))
        return cells


def estimates(metrics: Metrics) -> Estimates:
    """With the other names that the papers use."""
    others = {"precision": metrics["ppv"], "recall": metrics["sensitivity"]}
    others |= {"false_positive_rate": 1 - metrics["specificity"], "false_negative_rate": 1 - metrics["sensitivity"]}
    return {name: estimate(vector) for name, vector in (metrics | others).items()}


def write_study(name: str, job: Mapping[str, Any], out: Path) -> None:
    study = Study(name, job, out)
    findings = load(f"cervibench.studies.{name}.outputs:write")(study)
    own_items, study.folio.items = study.folio.items, []
    rows = []
    for figure in published_figures(job["published"], name).to_dict("records"):
        finding = findings.get(figure["item"], Finding({}, {}))
        ours, leak_free = (side.get(figure["metric"], Estimate()) for side in finding[:2])
        measured = {"as_published": ours.value, **dict(zip(("leak_free", "ci_low", "ci_high"), leak_free))}
        verdict = _verdict(figure["published"], ours) if study.own_data else STAND_IN
        rows.append({**figure, **measured, "verdict": verdict, "note": finding.note})
    for table, frame in pd.DataFrame(rows).groupby("table", sort=False):
        caption = f"The paper's {table.replace('Text', 'text')}, beside ours. The interval is that of leak_free."
        shown = frame.drop(columns=["study", "table", "headline"] + ["verdict"] * (not study.own_data))
        study.folio.table(re.sub(r"\W", "_", table.lower()), shown, caption)
    _against_controls(study)
    study.folio.items += own_items
    for row in rows:
        row |= {"dataset": study.data.name, "note": "; ".join(filter(None, [*study.data.plan["marks"], row["note"]]))}
    study.folio.close(rows=rows, task=study.task)


def _verdict(published: float, ours: Estimate) -> str:
    if np.isnan(ours.value):
        return "not measured"
    low, high = (ours.value, ours.value) if np.isnan(ours.low) else ours[1:]
    if low - 0.005 <= published <= high + 0.005:  # the papers round to two decimals at worst
        return "reproduced"
    return f"not reproduced: ours is {'lower' if published > high else 'higher'}"


def _against_controls(study: Study) -> None:
    """The paper's methods and the controls, on the study's task and on the masks."""
    for name, task, scorer in (
        ("controls", study.task, study.scorer),
        ("segmentation", study.mask_task, study.mask_scorer),
    ):
        methods = [method for method in study.methods.values() if task in method["runs"]]
        if not scorer or all(method["role"] == "control" for method in methods):
            continue
        rows = []
        for method in methods:
            found = estimates(scorer.per_image(study.result(method["name"])))
            row = {"method": method["name"] + " †" * method["needs_annotation"], "kind": method["role"]}
            row |= dict(zip((scorer.primary, "ci_low", "ci_high"), found[scorer.primary]))
            shown = ("accuracy", "balanced_accuracy", "sensitivity", "specificity")
            rows.append(row | {metric: found[metric].value for metric in shown} | {"note": method["note"]})
        caption = f"The task {task} under leak_free, beside the controls. † needs an expert's annotation at test time."
        study.folio.table(name, pd.DataFrame(rows), caption)
