"""What a study's `outputs` work with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.metrics import Estimate, Metrics, Weights, classification, estimate, segmentation
from cervibench.evaluate.predictions import Predictions, ResultKey, Results
from cervibench.evaluate.scoring import Scorer
from cervibench.figures.page import PageWriter
from cervibench.segment.regions import EXPERT_COLOUR, REGION, overlay
from cervibench.specs import AS_PUBLISHED, EXPERT, LEAK_FREE, ORIGINAL, Method, Task
from cervibench.studies.declaration import Own

Estimates = Mapping[str, Estimate]


@dataclass(frozen=True)
class Finding:
    """Our metrics for one item of a paper's tables, under the two protocols."""

    as_published: Estimates = field(default_factory=dict)
    leak_free: Estimates = field(default_factory=dict)
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class StudyResults(Generic[Own]):
    """One paper on one data set."""

    data: Dataset
    task: Task
    methods: Mapping[str, Method]  # the paper's, and the controls
    results: Results
    settings: Own
    resamples: int
    seed: int
    page: PageWriter

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.data, self.task, self.resamples, self.seed)

    @cached_property
    def mask_scorer(self) -> Scorer | None:
        task = self.data.summary.segmentation
        return Scorer(self.data, task, self.resamples, self.seed) if task else None

    @property
    def samples(self) -> pd.DataFrame:
        return self.scorer.samples

    def as_published(self, method: str) -> Predictions:
        return self.results[ResultKey(self.task.name, AS_PUBLISHED, method)]

    def leak_free(self, method: str, task: Task | None = None) -> Predictions:
        return self.results[ResultKey((task or self.task).name, LEAK_FREE, method)]

    def weights(self, rows: Array) -> Weights:
        """The bootstrap's weights for positions in the samples table."""
        return self.scorer.weights.of(self.samples.index.get_indexer(rows))

    def leak_free_estimates(self, method: str) -> Estimates:
        return estimates(self.scorer.per_image(self.leak_free(method).repeated_scores))

    def finding(self, method: str) -> Finding:
        run = self.as_published(method)
        metrics = classification(run.truth, run.scores[None], self.weights(run.rows), self.task.screening)
        return Finding(estimates(metrics), self.leak_free_estimates(method), self.methods[method].note)

    def accuracy(self, run: Predictions) -> Estimate:
        return estimate(self.weights(run.rows).mean(run.predicted == run.truth))

    def per_pixel(self, classifier: str, segmenter: str) -> Finding:
        """A segmentation, kept on the images that the classifier calls abnormal and empty on the others."""
        if not self.mask_scorer:
            return Finding(note="no expert masks")
        all_counts = self.leak_free(segmenter, self.mask_scorer.task).repeated_scores[0]

        found = []
        for run in (self.as_published(classifier), self.leak_free(classifier)):
            position = self.mask_scorer.samples.index.get_indexer(run.rows)
            masked, counts = run.where(position >= 0), all_counts[position[position >= 0]]
            background, extra, missed, hits = counts.T
            empty = np.column_stack([background + extra, 0 * extra, missed + hits, 0 * hits])
            kept = np.where(masked.predicted[:, None] == 1, counts, empty)
            found.append(estimates(segmentation(kept[None], self.weights(masked.rows))))
        return Finding(found[0], found[1], "images with an expert's mask only")

    def examples(self, per_class: int) -> list[tuple[str, str]]:
        """(image, class) at random, not picked by any result; those with an expert's mask come first."""
        shuffled = self.samples.sample(frac=1, random_state=self.seed)
        masked_first = shuffled.sort_values("masked", ascending=False, kind="stable")
        chosen = masked_first.groupby("truth").head(per_class).sort_values("truth", kind="stable")
        return [(image, self.task.classes[truth]) for image, truth in zip(chosen["image"], chosen["truth"])]

    def gallery_row(self, image: str, label: str, steps: Sequence[str]) -> list[tuple[str, Array]]:
        """An image's pictures, the original under its label. An overlay also gets the expert's outline, in blue."""
        masked = self.data.samples.set_index("image")["masked"][image]
        cells = []
        for step in steps:
            picture = self.data.picture(step, image)
            if step.endswith("_overlay") and masked:
                picture = overlay(picture, self.data.picture(EXPERT, image) == REGION, EXPERT_COLOUR)
            cells.append((label if step == ORIGINAL else step.replace("_", " "), picture))
        return cells


def estimates(metrics: Metrics) -> Estimates:
    """With the other names that the papers use."""
    others = {"precision": metrics["ppv"], "recall": metrics["sensitivity"]}
    others |= {"false_positive_rate": 1 - metrics["specificity"], "false_negative_rate": 1 - metrics["sensitivity"]}
    return {name: estimate(vector) for name, vector in (metrics | others).items()}
