"""Running a paper's own protocol."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import sklearn

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.fitting import Problem
from cervibench.evaluate.predictions import Run, export, write_runs
from cervibench.plan.code import load

Split = tuple[int, int, Array, Array]  # repeat, fold, and the training and test rows among the task's samples


@dataclass
class Setup:
    """What a study's `protocol.run` is given."""

    data: Dataset
    task: str
    methods: Mapping[str, Any]
    settings: Mapping[str, Any]
    seed: int

    def draw(self, counts: Sequence[int], repeat: int = 0) -> list[Array]:
        """For each class, that many of the task's rows at random (all, if it has fewer), whoever their patient is."""
        truth, rng = self.data.task(self.task)["truth"].to_numpy(), np.random.default_rng([self.seed, repeat])
        return [rng.permutation(np.flatnonzero(truth == label))[:count] for label, count in enumerate(counts)]

    def predict(self, method: str, splits: Iterable[Split]) -> Run:
        problem = Problem(self.data, self.task, self.methods[method], self.seed)
        parts = []
        for repeat, fold, train, test in splits:
            numbers = np.full(len(test), repeat), np.full(len(test), fold)
            parts.append(
                (problem.samples.index[test], *numbers, problem.y[test], problem.predict(problem.fit(train), test))
            )
        rows, repeats, folds, truth, scores = map(np.concatenate, zip(*parts))
        return Run(rows, repeats, folds, truth, scores, np.array(problem.classes))


def run_protocol(study: str, setup: Setup, out: Path) -> None:
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        runs = load(f"cervibench.studies.{study}.protocol:run")(setup)
    for stale in setup.data.root.glob(f"predictions/*/as_published/{study}*.csv"):
        stale.unlink()
    for name, run in runs.items():
        export(setup.data, setup.task, "as_published", name, run)
    write_runs(out, runs)
