"""The feature functions and methods that a user names in the settings."""

from collections.abc import Iterator

from cervibench.datasets.summary import Summary
from cervibench.errors import InputError
from cervibench.settings import Settings
from cervibench.specs import LEAK_FREE, Estimator, Features, Method, Stage, Trial, call


def stages(settings: Settings) -> Iterator[Stage]:
    for name, own in settings.features.items():
        yield Stage(name=name, function=call(own.function, **own.settings), own=True)


def methods(settings: Settings, dataset: str, summary: Summary) -> Iterator[Method]:
    for name, own in settings.methods.items():
        if own.estimator:
            yield Method(
                name=name,
                family=f"own_{name}",
                estimator=Estimator(call(own.estimator, **own.settings), scale=own.scale),
                features=tuple(map(Features, dict.fromkeys(own.features or ()))),
                role="own",
                headline=True,
                needs_annotation=own.needs_annotation,
            )
        elif own.dataset == dataset:
            if own.task not in [task.name for task in summary.tasks if not task.segments]:
                raise InputError(f"methods.{name}: {dataset} has no classification task called {own.task}")
            yield Method(
                name=name,
                family=f"own_{name}",
                predictions=own.predictions,
                role="own",
                headline=True,
                needs_annotation=own.needs_annotation,
                note="predictions made elsewhere",
                trials=(Trial(str(own.task), LEAK_FREE),),
            )
