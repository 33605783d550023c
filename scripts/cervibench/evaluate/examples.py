"""A method's view of a task."""

from dataclasses import dataclass

import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.specs import Method, Task


@dataclass(frozen=True, kw_only=True)
class Examples:
    """Each array has a row per image."""

    classes: tuple[str, ...]
    screening: bool
    rows: Array  # positions in the samples table
    X: Array
    truth: Array  # positions in `classes`
    groups: Array  # those that the protocol keeps apart
    patients: Array
    grades: Array  # the finest labels there are
    masks: Array  # the expert's, or None


def examples_of(
    data: Dataset, task: Task, method: Method, kept_apart: str = "group", samples: pd.DataFrame | None = None
) -> Examples:
    """Of the given `samples`, or else of all that may be trained on."""
    samples = data.samples_of(task) if samples is None else samples
    images, rows = samples["image"].tolist(), samples.index.to_numpy()
    return Examples(
        classes=task.classes,
        screening=task.screening,
        rows=rows,
        X=data.inputs.of(method, images),
        truth=samples["truth"].to_numpy(),
        groups=numbered(data, kept_apart)[rows],
        patients=samples["patient"].to_numpy(),
        grades=numbered(data, data.summary.finest_labels or task.column)[rows],
        masks=data.inputs.expert_masks(images, samples["masked"]),
    )


def numbered(data: Dataset, column: str) -> Array:
    return pd.factorize(data.samples[column], sort=True)[0]
