"""A checked data set, as later jobs read it."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.stages.table import read_values
from cervibench.store import read_arrays, read_frame, read_picture


class Dataset:
    def __init__(self, root: str | Path, values: Mapping[str, Mapping[str, Array]] | None = None) -> None:
        """`values` stands in for the feature tables, by set, where there are none on disk."""
        self.root = Path(root)
        self.name = self.root.name
        self._values = dict(values or {})

    @cached_property
    def plan(self) -> dict[str, Any]:
        return json.loads((self.root / "cache" / "plan.json").read_bytes())

    @cached_property
    def samples(self) -> pd.DataFrame:
        return read_frame(self.root / "cache" / "samples.parquet")

    def task(self, name: str) -> pd.DataFrame:
        """The task's samples, with their class number in `truth`. The index is the position in `samples`."""
        rows = self.samples[self.samples[f"task_{name}"].notna()]
        return rows.assign(truth=pd.Index(self.plan["tasks"][name]["classes"]).get_indexer(rows[f"task_{name}"]))

    def folds(self, task: str, protocol: str) -> Array:
        """The test fold of each of the task's samples, a row per repeat."""
        return read_arrays(self.root / "cache" / "jobs" / "folds.npz")[protocol][:, self.task(task).index]

    def scores(self, family: str) -> dict[str, Array]:
        """Out-of-fold results by "task/protocol/method": [repeat, image, class] scores, or pixel counts for classes."""
        return read_arrays(self.root / "cache" / "jobs" / "fits" / f"{family}.npz")

    def matrix(self, features: Mapping[str, Sequence[str] | None], images: Sequence[str]) -> Array:
        """The named values of each feature set (all of them for None), side by side, a row per image."""
        blocks = []
        for name, wanted in features.items():
            if name not in self._values:
                self._values[name] = read_values(self.root / "features" / f"{name}.parquet")
            values = self._values[name]
            position = {image: row for row, image in enumerate(values["image"])}
            rows = [position[image] for image in images]
            blocks += [values[key][rows] for key in wanted or list(values)[1:]]
        return np.column_stack(blocks)

    def inputs(self, method: Mapping[str, Any], images: Sequence[str]) -> Array:
        """What a method's estimator takes: a matrix of features, or of paths to each image's files."""
        if not method["files"]:
            return self.matrix(method["features"], images)
        return np.array([[str(self.root / file.format(image)) for file in method["files"]] for image in images], object)

    def path(self, step: str, image: str) -> Path:
        return self.root / "preprocessed" / step / f"{image}.png"

    def picture(self, step: str, image: str) -> Array:
        return read_picture(self.path(step, image))
