"""Checking the setting `manuscript` against the data, before anything is fitted."""

import difflib
from collections.abc import Collection, Iterable

from cervibench.datasets.registry import built_in
from cervibench.errors import InputError
from cervibench.specs import RANDOM_SPLIT
from cervibench.workflow.run import Run


def refuse_unknown_names(run: Run) -> None:
    catalogues = list(map(run.catalogue, run.datasets))
    methods = [method for catalogue in catalogues for method in catalogue.methods]
    methods += [each.method for name in run.datasets for transfer in run.transfers(name) for each in transfer.entrants]
    tested = {each.name for each in methods if any(trial.protocol != RANDOM_SPLIT for trial in each.trials or ())}
    chosen = run.settings.manuscript.methods
    _refuse("methods", chosen, tested, "method")
    titles = {method.name: chosen.get(method.name) or method.term.title for method in methods}
    for name in [name for name, title in chosen.items() if list(titles.values()).count(title or "") > 1]:
        raise InputError(f"manuscript.methods.{name}: another method is called {chosen[name]} too")

    tasks = {task.name for catalogue in catalogues for task in catalogue.summary.all_tasks}
    _refuse("names", run.settings.manuscript.names, {*tasks, *run.settings.datasets, *built_in()}, "data set or task")


def _refuse(setting: str, names: Iterable[str], known: Collection[str], kind: str) -> None:
    for name in names:
        if name not in known:
            advice = "".join(f"; did you mean {match}?" for match in difflib.get_close_matches(name, known, 1))
            raise InputError(f"manuscript.{setting}: this run has no {kind} called {name}{advice}")
