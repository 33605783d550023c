"""Fitting a method on all of a task's data, for saving."""

from collections.abc import Sequence

import numpy as np

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.examples import examples_of
from cervibench.evaluate.fitting import Fitter
from cervibench.features.appearance import Appearance, appearance
from cervibench.saved.limit_fitting import fit_limits
from cervibench.saved.model import Description, Origin, SavedModel
from cervibench.saved.prior import returns_prior
from cervibench.saved.probes import with_probes
from cervibench.specs import ORIGINAL, Method, Stage, Task, Weights
from cervibench.store import read_picture


def train(
    data: Dataset,
    task: Task,
    method: Method,
    fitter: Fitter,
    *,
    stages: Sequence[Stage],
    weights: Sequence[Weights],
    longest_side: int,
) -> SavedModel:
    examples = examples_of(data, task, method)
    rows = np.arange(len(examples.rows))
    estimator = fitter.fit(method, examples, rows, examples.groups, for_saving=True)
    found = fitter.thresholds(estimator, method, examples, rows, examples.groups)
    points = found._asdict() if found else {}

    def describe(position: int) -> Appearance:
        image = data.samples["image"].iloc[examples.rows[position]]
        return appearance(read_picture(data.folder.picture(ORIGINAL, image)))

    summary, samples = data.summary, data.samples_of(task)
    labels = samples[["label", task.column]].drop_duplicates().drop_duplicates("label", keep=False)
    origin = Origin(
        dataset=data.name,
        modality=summary.modality,
        digest=summary.digest,
        marks=summary.marks,
        headings=summary.headings,
        pictures=tuple(sorted(samples["pixels"])),
    )
    about = Description(
        task=task.name,
        classes=task.classes,
        labels=tuple(labels.itertuples(index=False, name=None)),
        screening=task.screening,
        method=method,
        stages=tuple(stages),
        weights=tuple(weights),
        longest_side=longest_side,
        seed=fitter.seed,
        trained_on=origin,
        conventions=summary.conventions,
        thresholds=tuple((point, value) for point, value in points.items() if np.isfinite(value)),
        limits=fit_limits(examples.groups, describe, fitter.seed),
        returns_prior=not method.segments and returns_prior(estimator, examples),
    )
    images = {stage.name: summary.template(stage.template).image for stage in stages if stage.template}
    templates = {stage: data.folder.picture(ORIGINAL, image).read_bytes() for stage, image in images.items()}
    return with_probes(SavedModel(about=about, estimator=estimator, templates=templates))
