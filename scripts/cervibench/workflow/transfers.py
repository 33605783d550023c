"""The protocol `external`: which methods of one data set can be tested on another, and on which tasks."""

from collections.abc import Iterator
from dataclasses import replace

from cervibench.baselines import own
from cervibench.datasets.spelling import label_key
from cervibench.errors import InputError
from cervibench.specs import Column, Entrant, Method, Task, Transfer, external
from cervibench.workflow.catalogue import Catalogue, with_template_of
from cervibench.workflow.variants import on_stages


def plan_transfer(training: Catalogue, testing: Catalogue) -> Transfer:
    train, test = training.dataset, testing.dataset
    serving = with_template_of(train, training.stages)
    entrants: list[Entrant] = []
    skipped = []
    for task in testing.summary.all_tasks:
        pairs = list(_matching_tasks(training, task))
        for method in filter(lambda method: _can_travel(method, testing, task), training.methods):
            if usable := [pair for pair in pairs if method.protocols(pair[0].name)]:
                applied = on_stages(method, serving)
                entrants.append(
                    Entrant(method=method, applied=applied, trained_on=usable[0][0], tested_on=usable[0][1])
                )
        entrants += _imported(testing, train, task, pairs)

        if not pairs:
            skipped.append(f"Task {task.name}, {external(train)}: {train} has no such task with two of its labels.")
        elif unknown := [name for name in task.classes if name not in pairs[0][1].classes]:
            skipped.append(
                f"Task {task.name}, {external(train)}: leaves out {', '.join(unknown)}, which {train} lacks."
            )

    if lacking := [column.name for column in training.summary.clinical if not _has_column(testing, column)]:
        skipped.append(f"{external(train)}: no method uses clinical columns, as {test} lacks {', '.join(lacking)}.")
    else:
        skipped += _unknown_categories(training, testing)
    if not entrants:
        raise InputError(
            f"external: {train} and {test} have no task in common. Give each its `positive`, or the same labels."
        )
    marks = tuple(f"trained on {train}: {mark}" for mark in training.summary.marks)
    return Transfer(train=train, entrants=tuple(entrants), marks=marks, skipped=tuple(skipped))


def _matching_tasks(training: Catalogue, task: Task) -> Iterator[tuple[Task, Task]]:
    """Each task that can teach this one, the closest first, and this one with that task's classes."""
    akin = [other for other in training.summary.tasks if (other.part_of or other.name) == (task.part_of or task.name)]
    spelt = {label_key(name): name for name in task.classes}
    same_labels = [other for other in training.summary.tasks if spelt.keys() == set(map(label_key, other.classes))]
    for other in sorted(akin or same_labels, key=lambda other: other.name != task.name):
        if task.segments or (akin and task.screening and other.screening):
            yield other, task
        elif len(spelt.keys() & set(map(label_key, other.classes))) >= 2:
            classes = tuple(spelt.get(label_key(name), name) for name in other.classes)
            yield other, replace(task, classes=classes, screening=other.screening)


def _can_travel(method: Method, testing: Catalogue, task: Task) -> bool:
    """Whether the tested set has all that the method needs at test time."""
    annotated = task.boxed if method.needs_boxes else testing.summary.annotated or not method.needs_annotation
    return annotated and not method.imported and all(_has_column(testing, column) for column in method.clinical)


def _has_column(testing: Catalogue, column: Column) -> bool:
    kinds = {other.name: bool(other.levels) for other in testing.summary.clinical}
    return kinds.get(column.name) == bool(column.levels)


def _unknown_categories(training: Catalogue, testing: Catalogue) -> Iterator[str]:
    """No value is named, as reports are shared."""
    train, tested = training.dataset, {column.name: column.levels for column in testing.summary.clinical}
    for column in training.summary.clinical:
        known, found = (set(map(label_key, levels)) for levels in (column.levels, tested[column.name]))
        if found and not found & known:
            raise InputError(
                f"external: {column.name} is one of {', '.join(column.levels)} in {train}, but of "
                f"{', '.join(tested[column.name])} in {testing.dataset}; spell them alike"
            )
        if unknown := len(found - known):
            yield f"{external(train)}: {unknown} value(s) of {column.name} are not in {train}, and count as gaps."


def _imported(testing: Catalogue, train: str, task: Task, pairs: list[tuple[Task, Task]]) -> Iterator[Entrant]:
    for method in own.imported(testing.settings, testing.dataset):
        if (task.name, external(train)) in (method.trials or ()):
            if not pairs:
                raise InputError(f"methods.{method.name}: {train} cannot teach the task {task.name}")
            yield Entrant(method=method, applied=method, trained_on=pairs[0][0], tested_on=pairs[0][1])
