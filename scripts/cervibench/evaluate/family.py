"""Running methods on the shared folds."""

import time
from collections.abc import Iterable
from pathlib import Path

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.examples import examples_of
from cervibench.evaluate.fitting import Fitter
from cervibench.evaluate.imported import read_imported
from cervibench.evaluate.predictions import Predictions, ResultKey
from cervibench.evaluate.protocols import Folds, cross_validation
from cervibench.specs import Method, Protocol, Task


def run_methods(data: Dataset, methods: Iterable[Method], folds: Folds, fitter: Fitter) -> dict[ResultKey, Predictions]:
    """Each method on each of its tasks and protocols."""
    results: dict[ResultKey, Predictions] = {}
    for method in methods:
        start = time.perf_counter()
        for task in data.summary.tasks:
            for protocol in map(data.summary.protocol, method.protocols(task.name)):
                results[ResultKey(task.name, protocol.name, method.name)] = _run(
                    data, task, protocol, method, folds, fitter
                )
        print(f"{method.name}: {time.perf_counter() - start:.1f} s")
    return results


def _run(data: Dataset, task: Task, protocol: Protocol, method: Method, folds: Folds, fitter: Fitter) -> Predictions:
    assigned = folds[protocol.name][:, data.samples_of(task).index]
    if method.predictions:
        return read_imported(Path(method.predictions), data, task, protocol.name, assigned)

    examples = examples_of(data, task, method, protocol.kept_apart)
    return fitter.predict(method, examples, examples, cross_validation(assigned, examples.groups)).in_order()
