"""Running a paper's own protocol."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic

import numpy as np

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.examples import examples_of, numbered
from cervibench.evaluate.fitting import Fitter
from cervibench.evaluate.predictions import Predictions, ResultKey, Results
from cervibench.evaluate.protocols import Split
from cervibench.loading import load
from cervibench.specs import AS_PUBLISHED, Call, Method, Task
from cervibench.studies.declaration import Own


@dataclass(frozen=True, kw_only=True)
class Setup(Generic[Own]):
    """What a study's `protocol.run` is given. Rows count among the task's samples."""

    data: Dataset
    task: Task
    methods: Mapping[str, Method]
    settings: Own
    fitter: Fitter
    fits: Results  # on the shared folds, if the study `reuses_fits`

    @cached_property
    def truth(self) -> Array:
        return self.data.samples_of(self.task)["truth"].to_numpy()

    @cached_property
    def groups(self) -> Array:
        return numbered(self.data, "group")[self.data.samples_of(self.task).index]

    def draw(self, counts: Sequence[int], repeat: int = 0) -> list[Array]:
        """For each class, that many rows at random (all, if it has fewer), whoever their patient is."""
        rng = np.random.default_rng([self.fitter.seed, repeat])
        return [rng.permutation(np.flatnonzero(self.truth == label))[:count] for label, count in enumerate(counts)]

    def split(self, train: Array, test: Array, repeat: int = 0) -> Split:
        return Split(repeat, 0, train, test, self.groups[train])

    def predict(self, method: str, splits: Iterable[Split]) -> Predictions:
        examples = examples_of(self.data, self.task, self.methods[method])
        return self.fitter.predict(self.methods[method], examples, examples, splits)


def run_protocol(protocol: Call, setup: Setup[Any]) -> Results:
    found = load(protocol.name)(setup)
    return {ResultKey(setup.task.name, AS_PUBLISHED, name): predictions for name, predictions in found.items()}
