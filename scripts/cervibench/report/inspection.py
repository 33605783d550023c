"""One image through every stage, with its histograms and its predictions."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.dice import dice
from cervibench.evaluate.predictions import ResultKey, Results
from cervibench.figures import charts
from cervibench.images import to_gray
from cervibench.specs import EXPERT, LEAK_FREE, ORIGINAL, Method, Stage
from cervibench.stages.drawing import Pictures
from cervibench.store import read_arrays

COLUMNS = 6


def inspect(data: Dataset, image: str, stages: Sequence[Stage], methods: Sequence[Method], results: Results) -> Figure:
    picture = Pictures(data.folder, stages, data.facts(image))
    sample = next(data.samples[data.samples["image"] == image].itertuples())

    stages = [stage for stage in stages if stage.annotation != "boxes" or len(sample.boxes)]
    steps = [ORIGINAL, EXPERT] if sample.masked else [ORIGINAL]
    steps += [step for stage in stages for step in stage.pictures]
    headline = [method for method in methods if method.headline]
    scores = _scores(data, sample.Index, headline, results)

    rows = ceil(len(steps) / COLUMNS)
    heights = [1.9 * rows, 1.5, 0.6 + 0.16 * max(map(len, scores.values()), default=0)]
    figure = Figure((14, sum(heights) + 0.6), layout="constrained")
    top, middle, bottom = figure.subfigures(3, squeeze=False, height_ratios=heights).flat
    for number, step in enumerate(steps, 1):
        charts.show(top.add_subplot(rows, COLUMNS, number), picture(step), step)
    _draw_histograms(middle, _histograms(data, image, stages))
    for number, (title, bars) in enumerate(scores.items(), 1):
        bottom.add_subplot(1, len(scores), number, title=title, xlim=(0, 1)).barh(list(bars), list(bars.values()))

    notes = sorted({method.note for method in headline if method.note})
    marks = "; ".join([*data.summary.marks, *notes])
    figure.suptitle(f"{data.name}: {image}, labelled {sample.label}, in group {sample.group}\n{marks}")
    return figure


def _histograms(data: Dataset, image: str, stages: Sequence[Stage]) -> dict[str, Array]:
    histograms = {"grey levels": np.bincount(to_gray(data.picture(ORIGINAL, image)).ravel(), minlength=256)}
    for stage in stages:
        if stage.histograms:
            values = read_arrays(data.folder.features(stage.name, image))
            histograms |= {name: values[name] for name in stage.histograms}
    return histograms


def _draw_histograms(part: Any, histograms: Mapping[str, Array]) -> None:
    for number, (name, values) in enumerate(histograms.items(), 1):
        axes = part.add_subplot(1, len(histograms), number, title=name, yticks=[])
        axes.stairs(values, fill=True, linewidth=0.6, edgecolor=charts.COLOURS[0])


def _scores(data: Dataset, position: int, methods: Sequence[Method], results: Results) -> dict[str, dict[str, float]]:
    """Per task, each method's leak_free score for the true class, or its Dice, as a mean over the repeats."""
    found = {}
    for task in data.summary.tasks:
        samples = data.samples_of(task)
        if position not in samples.index:
            continue
        truth, bars = samples["truth"][position], {}
        for method in methods:
            if LEAK_FREE in method.protocols(task.name):
                predictions = results[ResultKey(task.name, LEAK_FREE, method.name)]
                scores = predictions.scores[predictions.rows == position]
                bars[method.name] = (dice(scores) if task.segments else scores[:, truth]).mean()
        measure = "Dice" if task.segments else f"score for {task.classes[truth]}"
        found[f"{task.name}, leak_free\n{measure}"] = bars
    return found
