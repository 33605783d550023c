"""One image through every stage, with its histograms and its predictions."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from cervibench.datasets.dataset import Dataset
from cervibench.errors import InputError
from cervibench.evaluate.dice import dice
from cervibench.evaluate.scoring import all_scores
from cervibench.images import to_gray
from cervibench.report import charts
from cervibench.stages.runner import arrays_path
from cervibench.store import read_arrays

COLUMNS = 6
HISTOGRAMS = ("lbp", "oc_lbp", "cs_ltp", "ics_ts", "ccr", "eltp")


def inspect(data: Dataset, image: str, settings: Mapping[str, Any], out: Path) -> None:
    found = data.samples[data.samples["image"] == image]
    if found.empty:
        raise InputError(f"{data.name} has no image called {image}; the ids are in {data.root}/samples.csv")
    steps = ["original", "expert", *(step for spec in settings["stages"] for step in spec["pictures"])]
    steps = [step for step in steps if data.path(step, image).exists()]
    histograms = {"grey levels": np.bincount(to_gray(data.picture("original", image)).ravel(), minlength=256)}
    for spec in settings["stages"]:
        if spec["name"] in ("spectra", "ridgelet"):
            histograms |= {k: v for k, v in read_arrays(arrays_path(data.root, spec, image)).items() if k in HISTOGRAMS}
    predictions = _predictions(data, found.index[0], settings["methods"])

    heights = [1.9 * -(-len(steps) // COLUMNS), 1.5, 0.6 + 0.16 * max(map(len, predictions.values()), default=0)]
    figure = Figure((14, sum(heights) + 0.6), layout="constrained")
    top, middle, bottom = figure.subfigures(3, squeeze=False, height_ratios=heights).flat
    for number, step in enumerate(steps, 1):
        charts.show(top.add_subplot(-(-len(steps) // COLUMNS), COLUMNS, number), data.picture(step, image), step)
    for number, (name, values) in enumerate(histograms.items(), 1):
        middle.add_subplot(1, len(histograms), number, title=name, yticks=[]).stairs(
            values, fill=True, linewidth=0.6, edgecolor=charts.COLOURS[0]
        )
    for number, (title, scores) in enumerate(predictions.items(), 1):
        bottom.add_subplot(1, len(predictions), number, title=title, xlim=(0, 1)).barh(
            list(scores), list(scores.values())
        )
    notes = {method["note"] for method in settings["methods"] if method["headline"]}
    marks = "; ".join([*data.plan["marks"], *sorted(filter(None, notes))])
    figure.suptitle(
        f"{data.name}: {image}, labelled {found['label'].item()}, in group {found['group'].item()}\n{marks}"
    )
    figure.savefig(out, dpi=110)


def _predictions(data: Dataset, position: int, methods: list[dict[str, Any]]) -> dict[str, dict[str, float]]:
    """Per task, each headline method's leak_free score for the true class, or its Dice, as a mean over repeats."""
    results, found = all_scores(data, methods), {}
    for name, task in data.plan["tasks"].items():
        samples = data.task(name)
        if position in samples.index:
            row, truth = samples.index.get_loc(position), samples["truth"][position]
            own = {
                m["name"]: results[f"{name}/leak_free/{m['name']}"][:, row]
                for m in methods
                if m["headline"] and name in m["runs"]
            }
            title = f"{name}, leak_free\n" + ("Dice" if task["segments"] else f"score for {task['classes'][truth]}")
            found[title] = {
                key: (dice(rows) if task["segments"] else rows[:, truth]).mean() for key, rows in own.items()
            }
    return found
