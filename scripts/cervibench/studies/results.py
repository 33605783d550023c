"""What a study's `outputs` work with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.estimates import Estimate, estimate
from cervibench.evaluate.metrics import Metrics, Weights
from cervibench.evaluate.predictions import Predictions, ResultKey, Results
from cervibench.evaluate.scorer import Scorer
from cervibench.figures import curves
from cervibench.figures.page import PageWriter
from cervibench.segment.regions import EXPERT_COLOUR, REGION, overlay
from cervibench.settings import StudySection
from cervibench.specs import AS_PUBLISHED, EXPERT, LEAK_FREE, Method, Stage, Task
from cervibench.stages.drawing import Pictures
from cervibench.studies import measures
from cervibench.studies.declaration import CLOSEST

Estimates = Mapping[str, Estimate]
AS_PUBLISHED_TITLE, UNSEEN_TITLE = "As published", "Unseen patients"


@dataclass(frozen=True)
class Finding:
    """Our metrics on unseen patients for one item of a paper's tables."""

    leak_free: Estimates = field(default_factory=dict)
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class StudyResults[Own: StudySection]:
    """One paper on one data set."""

    data: Dataset
    task: Task
    methods: Mapping[str, Method]  # the paper's, and the controls
    stages: Sequence[Stage]
    results: Results
    measured: Mapping[str, pd.DataFrame]  # by reading
    curves: Mapping[str, Array]
    published: pd.DataFrame
    settings: Own
    resamples: int
    seed: int
    page: PageWriter
    unit: str  # what a patient is in this data set
    remarks: list[str] = field(default_factory=list)  # sentences to stand beside the verdict

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.data.samples_of(self.task), self.task, self.resamples, self.seed)

    @cached_property
    def mask_scorer(self) -> Scorer | None:
        task = self.data.summary.segmentation
        return Scorer(self.data.samples_of(task), task, self.resamples, self.seed) if task else None

    @property
    def samples(self) -> pd.DataFrame:
        return self.scorer.samples

    def as_published(self, method: str) -> Predictions:
        return self.results[ResultKey(self.task.name, AS_PUBLISHED, method)]

    def leak_free(self, method: str, task: Task | None = None) -> Predictions:
        return self.results[ResultKey((task or self.task).name, LEAK_FREE, method)]

    def closest(self, item: str) -> Estimates:
        """An item's metrics under the reading closest to the text, with their spread over the draws."""
        rows = self.measured[CLOSEST].query("item == @item").itertuples()
        return {row.metric: Estimate(row.value, row.low, row.high) for row in rows}

    def weights(self, run: Predictions) -> Weights:
        """The bootstrap's."""
        return self.scorer.weights_of(run)

    def roc(self, axes: Any, runs: Mapping[str, Predictions], title: str) -> None:
        curves.roc(axes, runs, title, self.weights)
        axes.legend(loc="lower right")

    def per_image(self, method: str) -> Finding:
        scorer = self.scorer
        metrics = measures.as_papers_name_them(scorer.per_image(self.leak_free(method)), scorer.truth, scorer.weights)
        return Finding(estimates(metrics), self.methods[method].note)

    def per_pixel(self, classifier: str, segmenter: str, if_positive: bool = True) -> Finding:
        if not self.mask_scorer:
            return Finding(note="no expert masks")
        outlined = self.leak_free(segmenter, self.mask_scorer.task)
        first = outlined.where(outlined.repeat == 0)
        return Finding(estimates(measures.pixel_metrics(self.leak_free(classifier), first, self.weights, if_positive)))

    def examples(self, per_class: int) -> list[tuple[str, str]]:
        """(image, its title) at random, each of another patient; those with an expert's mask come first."""
        shuffled = self.samples.sample(frac=1, random_state=self.seed)
        masked_first = shuffled.sort_values("masked", ascending=False, kind="stable").drop_duplicates("patient")
        chosen = masked_first.groupby("truth").head(per_class).sort_values("truth", kind="stable")
        titles = [f"{self.unit} {row.patient}\ntruth: {self.task.classes[row.truth]}" for row in chosen.itertuples()]
        return list(zip(chosen["image"], titles))

    def pictures(self, image: str) -> Pictures:
        return Pictures(self.data.folder, self.stages, self.data.facts(image))

    def with_expert(self, step: str, image: str) -> Array:
        """A step's picture, with the expert's outline in blue if there is one."""
        picture = self.pictures(image)(step)
        if not self.data.samples.set_index("image")["masked"][image]:
            return picture
        return overlay(picture, self.data.picture(EXPERT, image) == REGION, EXPERT_COLOUR)


def estimates(metrics: Metrics) -> Estimates:
    return {name: estimate(vector) for name, vector in metrics.items()}


def in_words(name: str) -> str:
    return name.replace("_", " ")
