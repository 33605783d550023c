"""Running methods under each of their protocols."""

import time
from collections.abc import Iterable

import numpy as np

from cervibench.datasets.dataset import Dataset
from cervibench.datasets.overlap import Overlap
from cervibench.evaluate.examples import examples_of
from cervibench.evaluate.fitting import Fitter
from cervibench.evaluate.imported import read_imported
from cervibench.evaluate.predictions import Predictions, ResultKey
from cervibench.evaluate.protocols import Folds, cross_validation, each_site, one_split, tested_samples
from cervibench.specs import Entrant, Method, Protocol, Task, external


def run_methods(data: Dataset, methods: Iterable[Method], folds: Folds, fitter: Fitter) -> dict[ResultKey, Predictions]:
    """Each method on each of its tasks and protocols."""
    results: dict[ResultKey, Predictions] = {}
    for method in methods:
        start = time.perf_counter()
        for task in data.summary.tasks:
            for protocol in map(data.summary.protocol, method.protocols(task.name)):
                key = ResultKey(task.name, protocol.name, method.name)
                results[key] = _run(data, task, protocol, method, folds, fitter)
        print(f"{method.name}: {time.perf_counter() - start:.1f} s")
    return results


def run_entrants(
    training: Dataset, testing: Dataset, entrants: Iterable[Entrant], overlap: Overlap, fitter: Fitter
) -> dict[ResultKey, Predictions]:
    """Each fitted on all of one data set, and tested on what the other does not share with it."""
    results, protocol = {}, external(training.name)
    for entrant in entrants:
        method, task = entrant.method, entrant.tested_on
        samples, key = overlap.tested(testing, task), ResultKey(task.name, protocol, method.name)
        if method.imported:
            results[key] = read_imported(method, testing, task, protocol, samples, np.zeros((1, len(samples)), int))
        else:
            learnt = examples_of(training, entrant.trained_on, method)
            shown = examples_of(testing, task, entrant.applied, samples=samples)
            results[key] = fitter.predict(method, learnt, shown, [one_split(learnt, shown)])
    return results


def _run(data: Dataset, task: Task, protocol: Protocol, method: Method, folds: Folds, fitter: Fitter) -> Predictions:
    samples = tested_samples(data, task, protocol)
    assigned = folds[protocol.name][:, samples.index]
    if method.imported:
        return read_imported(method, data, task, protocol.name, samples, assigned)

    if protocol.tests == "folds":
        examples = examples_of(data, task, method, protocol.kept_apart)
        return fitter.predict(method, examples, examples, cross_validation(assigned, examples.groups)).in_order()
    examples = examples_of(data, task, method)
    if protocol.tests == "each value":
        return fitter.predict(method, examples, examples, each_site(assigned[0], examples)).in_order()
    held_out = examples_of(data, task, method, samples=samples)
    return fitter.predict(method, examples, held_out, [one_split(examples, held_out)])
