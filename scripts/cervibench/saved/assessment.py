"""A saved model's metrics on new images whose labels, or masks, are known."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.check import NO_PATIENTS
from cervibench.datasets.labels import label_tasks
from cervibench.datasets.listing import Entry, Listing
from cervibench.datasets.spelling import id_key, is_gap, label_key
from cervibench.errors import InputError, refuse
from cervibench.evaluate.estimates import estimate
from cervibench.evaluate.operating_points import Thresholds
from cervibench.evaluate.predictions import Predictions
from cervibench.evaluate.scorer import Scorer
from cervibench.models.splits import ABSENT
from cervibench.saved.application import Application
from cervibench.saved.destination import METRIC_COLUMNS, METRICS_NOTE
from cervibench.saved.model import Description
from cervibench.segment.regions import REGION, pixel_counts
from cervibench.specs import EXPERT, Task

RESAMPLES = 1000


class UnknownLabelError(InputError):
    """The images can still be scored."""


def true_classes(about: Description, entries: Sequence[Entry], positive: Sequence[str]) -> Array:
    """Each image's position in the model's classes, or ABSENT. `positive` replaces the labels that the model knows."""
    if positive and not about.screening:
        raise InputError(f"--positive needs a model with a positive class, and the task {about.task} has none")
    if about.method.segments:
        return np.array([0 if entry.mask else ABSENT for entry in entries])

    labels = [entry.label for entry in entries if not is_gap(label_key(entry.label))]
    known = {
        label_key(label): about.classes.index(name)
        for label, name in (*zip(about.classes, about.classes), *about.labels)
    }
    if positive:
        listing = Listing([replace(entry, targets={}) for entry in entries if not is_gap(label_key(entry.label))])
        label_tasks(listing, positive)
        refuse(listing.problems if labels else ["--positive needs a sheet with labels"])
        known = {
            label_key(each.label): listing.tasks["binary"].index(each.targets["binary"]) for each in listing.entries
        }

    if unknown := [label for label in labels if label_key(label) not in known]:
        advice = " Name the labels that count as disease with --positive." if about.screening else ""
        raise UnknownLabelError(f"No metrics: the model knows {', '.join(known)}, but not {unknown[0]}.{advice}")
    return np.array([known.get(label_key(entry.label), ABSENT) for entry in entries])


def assess(run: Application, entries: Sequence[Entry], truth: Array) -> pd.DataFrame:
    """With intervals from a bootstrap over patients. It is empty if every labelled picture was trained on."""
    about = run.about
    named = [bool(entry.patient) and not is_gap(id_key(str(entry.patient))) for entry in entries]
    patients = [id_key(str(entry.patient)) if has_id else entry.path for entry, has_id in zip(entries, named)]
    samples = pd.DataFrame({"truth": truth, "patient": patients, "group": patients, "named": named})

    trained_on = set(about.trained_on.pictures)
    seen = samples["patient"].isin(samples["patient"][[facts.pixels in trained_on for facts in run.facts]])
    tested = samples[(truth != ABSENT) & ~seen]
    if tested.empty:
        return pd.DataFrame(columns=METRIC_COLUMNS)

    notes = [f"{len(tested):,} images of {tested['patient'].nunique():,} patients"]
    notes += [f"{seen.sum():,} left out, since their patient's picture was trained on"] if seen.any() else []
    notes += [f"{(truth == ABSENT).sum():,} left out for lack of a label or mask"] if ABSENT in truth else []
    notes += [] if trained_on else ["this model cannot tell whether it was trained on them"]
    notes += [] if tested["named"].all() else [NO_PATIENTS]
    notes += [f"trained on {mark}" for mark in (*about.trained_on.marks, about.method.note) if mark]

    task = Task(
        name=about.task,
        classes=about.classes,
        protocols=(),
        segments=about.method.segments,
        screening=about.screening,
        boxed=False,
    )
    metrics = Scorer(tested, task, RESAMPLES, about.seed).all_metrics(_predictions(run, tested))
    rows = [(name, *estimate(vector), METRICS_NOTE + "; ".join(notes)) for name, vector in metrics.items()]
    return pd.DataFrame(rows, columns=METRIC_COLUMNS)


def _predictions(run: Application, tested: pd.DataFrame) -> Predictions:
    about, rows = run.about, tested.index.to_numpy()
    if about.method.segments:
        pairs = ((run.images[at], found) for at, found in run.masks() if at in tested.index)
        scores = np.array([pixel_counts(run.inputs.picture(EXPERT, image) == REGION, found) for image, found in pairs])
    else:
        scores = run.scores[rows]

    one_fold = np.zeros(len(rows), int)
    return Predictions(
        classes=np.array(about.classes),
        rows=rows,
        repeat=one_fold,
        fold=one_fold,
        truth=tested["truth"].to_numpy(),
        scores=scores,
        thresholds=np.tile(Thresholds(**dict(about.thresholds)), (len(rows), 1)) if about.screening else None,
    )
