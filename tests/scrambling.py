"""A data set whose test fold tells lies, for showing that no method listens to them."""

import copy
from dataclasses import replace

import numpy as np
import yaml
from snakemake.utils import update_config

from cervibench.evaluate.examples import examples_of
from cervibench.evaluate.fitting import Fitter
from cervibench.evaluate.protocols import cross_validation
from cervibench.models.memo import Memo
from cervibench.workflow.catalogue import Catalogue
from cervibench.workflow.configuration import read_settings
from project import HOME


def demo_catalogue(data, **changes):
    config = yaml.safe_load((HOME / "config/config.yaml").read_text())
    update_config(config, yaml.safe_load((HOME / "config/demo.yaml").read_text()))
    update_config(config, changes)
    return Catalogue(read_settings(config), data.name, data.summary)


def with_wrong_labels(data, tested):
    """Each tested image gets the next class, in every task."""
    lying = copy.copy(data)
    lying.samples, lying._of_task = data.samples.copy(), {}
    for task in data.summary.tasks:
        following = dict(zip(task.classes, np.roll(task.classes, 1)))
        lying.samples.loc[tested, task.column] = data.samples.loc[tested, task.column].map(following)
    lying.samples.loc[tested, "label"] = "wrong"
    return lying


def first_fold(data, method, kept_apart, folds, wrong_masks):
    """The scores and thresholds of fold 0, or the masks that are drawn there."""
    task = data.summary.task(method.trials[0].task)
    examples = examples_of(data, task, method, kept_apart)
    split = next(cross_validation(folds[None, examples.rows], examples.groups))
    if wrong_masks:
        masks = examples.masks.copy()
        for row in split.test:
            masks[row] = None if masks[row] is None else np.asarray(masks[row])[::-1, ::-1]
        examples = replace(examples, masks=masks)

    models = []
    found = Fitter(0, Memo(), observer=models.append, inner_folds=2).predict(method, examples, examples, [split])
    if method.segments:
        return np.concatenate([mask.ravel() for mask in models[0].segment(examples.X[split.test])])
    return found.scores if found.thresholds is None else np.hstack([found.scores, found.thresholds])
