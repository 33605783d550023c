"""As published: five folds, the mean of their metrics, and the best of the nine mixes picked on the test folds.

The paper has one image per patient, so its folds keep patients apart. Each repeat of the leak_free folds is one draw.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from cervibench.evaluate.estimates import Estimate
from cervibench.evaluate.metrics import Metrics
from cervibench.evaluate.predictions import Predictions, joined
from cervibench.evaluate.statistics import Friedman, friedman
from cervibench.studies.measures import each, image_metrics
from cervibench.studies.published_run import Measured, PublishedRun, Setup, over_draws
from cervibench.studies.superposition.study import BEST, INPUTS, Superposition

COMPARED = ("original", "mask image", "best of the nine")
BLOCKS = ("precision", "recall", "f1", "accuracy")
FRIEDMAN = "Friedman test, four metrics"


def run(setup: Setup[Superposition]) -> PublishedRun:
    items, note = setup.settings.items, setup.methods[INPUTS["square"]].note
    runs = {method: setup.on_shared_folds(method) for method in dict.fromkeys(items.values()) if method != BEST}
    runs[BEST] = _winner_of_each_draw(setup, [runs[INPUTS[mix]] for mix in setup.settings.tried])

    measured = {item: Measured(_metrics(setup, runs[method]), note) for item, method in items.items()}
    means = [{name: over_draws(values) for name, values in measured[item].draws.items()} for item in COMPARED]
    measured[FRIEDMAN] = Measured({"p": np.array([rank_inputs(means).p])}, note)
    return PublishedRun(predictions=runs, measured=measured)


def rank_inputs(compared: Sequence[Mapping[str, Estimate]]) -> Friedman:
    """From each input's estimates. A model that calls nothing positive has no precision, and ranks last."""
    return friedman(np.nan_to_num([[found[metric].value for found in compared] for metric in BLOCKS]))


def _metrics(setup: Setup[Superposition], run: Predictions) -> Metrics:
    if setup.settings.averaging == "pooled":
        return setup.per_image(run)
    folds = run.fold.max() + 1
    per_fold = image_metrics(run, each(run.repeat * folds + run.fold), setup.task.screening)
    means = pd.DataFrame(per_fold).groupby(lambda position: position // folds).mean()  # of the folds that define it
    auc = setup.per_image(run)["auc"]  # a mean of the folds already, and the area of the curve that is drawn
    return {name: column.to_numpy() for name, column in means.items()} | {"auc": auc}


def _winner_of_each_draw(setup: Setup[Superposition], mixes: list[Predictions]) -> Predictions:
    winners = np.argmax([_metrics(setup, mix)["accuracy"] for mix in mixes], axis=0)
    return joined([mixes[winner].where(mixes[winner].repeat == draw) for draw, winner in enumerate(winners)])
