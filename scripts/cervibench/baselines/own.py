"""The feature functions and methods that a user names in the settings."""

from collections.abc import Iterator

from cervibench.backbones.naming import true_name
from cervibench.datasets.summary import Summary
from cervibench.errors import InputError
from cervibench.models.declare import shortened
from cervibench.settings import OwnMethod, Settings, Training
from cervibench.specs import CLINICAL, ORIGINAL, Estimator, Features, Method, Picture, Stage, Trial, call, external
from cervibench.wording import listed


def stages(settings: Settings) -> Iterator[Stage]:
    for name, own in settings.features.items():
        yield Stage(name=name, function=call(own.function, **own.settings), own=True)


def methods(settings: Settings, dataset: str, summary: Summary) -> Iterator[Method]:
    """One that takes the clinical columns runs on the data sets that have some."""
    is_a_stage = CLINICAL in {*settings.features, *settings.backbones}
    for name, own in settings.methods.items():
        sets = dict.fromkeys(own.features or ())
        clinical = CLINICAL in sets and not is_a_stage
        if clinical and not any(data.clinical for data in settings.datasets.values()):
            raise InputError(f"methods.{name}: no data set names its `clinical` columns")
        if own.estimator and (summary.clinical or not clinical):
            yield Method(
                name=name,
                family=f"own_{name}",
                about=f"the estimator {own.estimator.rpartition(':')[2]}, given the features {listed(sets)}",
                estimator=Estimator(call(own.estimator, **own.settings), scale=own.scale, fill_gaps=clinical),
                features=tuple(Features(each) for each in sets if not (clinical and each == CLINICAL)),
                clinical=summary.clinical if clinical else (),
                role="own",
                headline=True,
                needs_annotation=own.needs_annotation,
            )
        if own.finetune and own.dataset in (None, dataset):
            yield _fine_tuned(name, own, settings, summary)

    for method in imported(settings, dataset):
        _check_trials(method, settings, dataset, summary)
        yield method


def imported(settings: Settings, dataset: str) -> Iterator[Method]:
    for name, own in settings.methods.items():
        if own.predictions and own.dataset == dataset:
            yield Method(
                name=name,
                family=f"own_{name}",
                about="a model whose predictions were imported from a file",
                imported=tuple(own.files.items()),
                role="own",
                headline=True,
                needs_annotation=own.needs_annotation,
                note="predictions made elsewhere",
                trials=tuple(Trial(str(own.task), protocol) for protocol in own.files),
            )


def _fine_tuned(name: str, own: OwnMethod, settings: Settings, summary: Summary) -> Method:
    source, training = str(own.finetune), own.schedule
    schedule = dict(training) | {"augment": summary.modality if training.augment else None}
    bfloat16 = settings.precision == "bfloat16"
    estimator = call("cervibench.models.finetune:FineTuned", **schedule, bfloat16=bfloat16, device=settings.device)

    tasks = [task for task in summary.tasks if own.task in (None, task.name) and not task.segments]
    if own.task and not tasks and (own.dataset or len(settings.use or settings.datasets) == 1):
        raise InputError(f"methods.{name}: there is no classification task called {own.task}")

    pretrained = source in settings.backbones
    if pretrained:
        network = f"fine-tuned {true_name(settings.backbones[source].location)}"
    else:
        network = f"the torch module {source.rpartition(':')[2]}"
    return Method(
        name=name,
        family=f"own_{name}",
        about=f"{network}, trained on the whole picture",
        estimator=Estimator(estimator),
        arrays=(Picture(ORIGINAL),),
        backbone=source if pretrained else None,
        network=None if pretrained else call(source, **own.settings),
        role="own",
        headline=True,
        needs_annotation=own.needs_annotation,
        note=", ".join(filter(None, [network, shortened(training.epochs, Training().epochs)])),
        trials=tuple(Trial(task.name, protocol) for task in tasks for protocol in task.protocols),
    )


def _check_trials(method: Method, settings: Settings, dataset: str, summary: Summary) -> None:
    tasks = {task.name: task for task in summary.all_tasks if not task.segments}
    for name, protocol in method.trials or ():
        if name not in tasks:
            raise InputError(f"methods.{method.name}: {dataset} has no classification task called {name}")
        known = [*tasks[name].protocols, *(external(pair.train) for pair in settings.external if pair.test == dataset)]
        if protocol not in known:
            raise InputError(
                f"methods.{method.name}: the task {name} of {dataset} has no protocol {protocol}; it has "
                f"{', '.join(known) or 'none'}"
            )
