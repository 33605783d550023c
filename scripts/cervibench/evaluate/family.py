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
from cervibench.specs import Method, Task


def run_methods(data: Dataset, methods: Iterable[Method], folds: Folds, fitter: Fitter) -> dict[ResultKey, Predictions]:
    """Each method on each of its tasks and protocols."""
    results: dict[ResultKey, Predictions] = {}
    for method in methods:
        start = time.perf_counter()
        for task in data.summary.tasks:
            if method.protocols(task.name):
                found = _run_on_task(data, task, method, folds, fitter)
                results |= {ResultKey(task.name, protocol, method.name): found[protocol] for protocol in found}
        print(f"{method.name}: {time.perf_counter() - start:.1f} s")
    return results


def _run_on_task(data: Dataset, task: Task, method: Method, folds: Folds, fitter: Fitter) -> dict[str, Predictions]:
    rows = data.samples_of(task).index
    own_folds = {protocol: folds[protocol][:, rows] for protocol in method.protocols(task.name)}
    if method.predictions:
        path = Path(method.predictions)
        return {protocol: read_imported(path, data, task, protocol, own_folds[protocol]) for protocol in own_folds}

    examples = examples_of(data, task, method)
    return {
        protocol: fitter.predict(method, examples, examples, cross_validation(assigned, examples.groups)).in_order()
        for protocol, assigned in own_folds.items()
    }
