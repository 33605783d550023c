"""All the stages that the settings declare, and all the methods that a checked data set supports."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from cervibench.backbones.naming import Slot
from cervibench.baselines import controls, general, own, reference
from cervibench.baselines.reference import SettingsWithReference
from cervibench.datasets.summary import Summary
from cervibench.errors import InputError
from cervibench.specs import (
    CLINICAL,
    EXPERT,
    ORIGINAL,
    Method,
    Modality,
    Stage,
    Trial,
    external,
    with_marks,
    with_needs,
)
from cervibench.studies.declaration import CLOSEST, Reading, all_studies
from cervibench.workflow.configuration import readings_of
from cervibench.workflow.variants import Variants, on_stages


@dataclass(frozen=True)
class PlacedReading:
    """A reading on a data set."""

    reading: Reading
    methods: tuple[Method, ...]


def declare_stages(settings: SettingsWithReference, dataset: str, modality: Modality) -> dict[str, Stage]:
    """Those of every study, in use or not, since a user's method may name any feature set."""
    found = [controls.STAGE, reference.stage(settings, modality)]
    for study in all_studies().values():
        found += _serving(study.name, settings, modality)[0]
    stages = {stage.name: stage for stage in found}

    taken = {stage.backbone for stage in found}
    for backbone in [name for name, entry in settings.backbones.items() if entry.size and name in taken]:
        raise InputError(f"backbones.{backbone}.size: its method sets the size; give the network a further entry")
    further = [general.embedding(settings, backbone) for backbone in settings.backbones if backbone not in taken]
    for setting, added in (("backbones", further), ("features", own.stages(settings))):
        for stage in added:
            if stage.name in (*stages, ORIGINAL, EXPERT):
                raise InputError(f"{setting}.{stage.name}: that name belongs to another stage")
            stages[stage.name] = stage
    if CLINICAL in stages and dataset in settings.datasets and settings.datasets[dataset].clinical:
        raise InputError(f"{CLINICAL}: that name belongs to the clinical columns of {dataset}; rename your feature set")

    for train in [pair.train for pair in settings.external if pair.test == dataset]:
        stages |= {stage.name: stage for stage in with_template_of(train, stages).values()}
    if settings.keep_pictures:
        return {name: replace(stage, keeps_pictures=bool(stage.pictures)) for name, stage in stages.items()}
    return stages


def can_be_explained(method: Method) -> bool:
    return not method.segments and not method.imported


def with_template_of(train: str, stages: Mapping[str, Stage]) -> dict[str, Stage]:
    """The stages that serve a method from another data set, by their usual names. They use that set's template."""
    usual = [stage for stage in stages.values() if not stage.renamed and not stage.own]
    moved = [
        replace(stage, template=replace(stage.template, dataset=train)) if stage.template else stage for stage in usual
    ]
    return Variants(usual).add(external(train), moved)


def _serving(
    name: str, settings: SettingsWithReference, modality: Modality
) -> tuple[list[Stage], list[tuple[Reading, dict[str, Stage]]]]:
    """All of a study's stages, and those that serve each of its readings."""
    study = all_studies()[name]
    variants = Variants(study.stages(study.section(settings), settings, modality))
    serving = []
    for reading in readings_of(study, settings):
        taken = [part.stage for method in study.methods(reading.settings, settings, None) for part in method.arrays]
        stages = study.stages(reading.settings, settings, modality)
        serving.append((reading, variants.add(reading.name, stages, taken)))
    return variants.stages, serving


def slots() -> list[Slot]:
    return [reference.SLOT, *(study.slot for study in all_studies().values() if study.slot)]


def crossed_sets(settings: SettingsWithReference, stages: dict[str, Stage]) -> list[str]:
    """The feature sets that run whatever the data."""
    of_studies = [all_studies()[name].feature_set for name in settings.studies]
    return [*of_studies, *further_backbones(settings, stages), *settings.features]


def further_backbones(settings: SettingsWithReference, stages: dict[str, Stage]) -> list[str]:
    return [name for name in settings.backbones if stages.get(name) == general.embedding(settings, name)]


class Catalogue:
    def __init__(self, settings: SettingsWithReference, dataset: str, summary: Summary) -> None:
        self.settings, self.dataset, self.summary = settings, dataset, summary
        self.stages = declare_stages(settings, dataset, summary.modality)
        self.placements = {name: all_studies()[name].place(summary) for name in settings.studies}
        self.readings = {name: self._place_readings(name) for name, (task, _) in self.placements.items() if task}

        built_in = list(self._built_in_methods())
        if taken := {method.name for method in built_in} & set(settings.methods):
            raise InputError(f"methods.{min(taken)}: that name belongs to a built-in method")
        declared = [*built_in, *own.methods(settings, dataset, summary)]
        for method in declared:
            self._check_feature_sets(method)
        weighted = map(self._with_checked_class_weights, declared)
        placed = [self._with_trials(with_marks(method, self.stages)) for method in weighted]
        self.methods = tuple(method for method in placed if method.trials)

        unplaced = [
            method.name for method in placed if method.role == "own" and method.needs_boxes and not method.trials
        ]
        if unplaced and len(settings.use or settings.datasets) == 1:
            raise InputError(f"methods.{unplaced[0]}: needs an expert's box on every image of a task of {dataset}")

    def method(self, name: str, task: str) -> Method:
        entrants = {method.name: method for method in self.methods if method.protocols(task)}
        if not entrants:
            tasks = ", ".join(task.name for task in self.summary.tasks)
            raise InputError(f"{self.dataset} has no task {task}; the tasks are {tasks}")
        if name not in entrants:
            known = ", ".join(entrants)
            raise InputError(f"{self.dataset} has no method {name} for the task {task}; its methods are {known}")
        return entrants[name]

    def curve_methods(self) -> tuple[Method, ...]:
        wanted = self.settings.learning_curve.methods
        return tuple(method for method in self.methods if method.name in wanted and not method.imported)

    def explained_methods(self) -> list[str]:
        """An anonymous report shows no pictures."""
        wanted = () if self.settings.anonymous_report else self.settings.explain.methods
        return [method.name for method in self.methods if method.name in wanted and can_be_explained(method)]

    def family(self, name: str) -> tuple[Method, ...]:
        return tuple(method for method in self.methods if method.family == name)

    def of_study(self, name: str) -> tuple[Method, ...]:
        return tuple(method for method in self.methods if method.study == name)

    def stages_behind(self, methods: Iterable[Method]) -> tuple[Stage, ...]:
        """All that `predict` would run."""
        names = [name for method in methods for name in (*method.stages, method.outlined_by) if name]
        return with_needs(self.stages, names)

    def shown_stages(self, study: str) -> tuple[Stage, ...]:
        """Those that a study's figures may draw on: all but the costly ones."""
        declared = all_studies()[study]
        stages = declared.stages(declared.section(self.settings), self.settings, self.summary.modality)
        return tuple(self.stages[stage.name] for stage in stages if not stage.backbone)

    def stages_drawing(self, step: str) -> tuple[Stage, ...]:
        """The one that draws a step comes last, after all that it needs."""
        return with_needs(self.stages, [stage.name for stage in self.stages.values() if step in stage.pictures])

    def stages_in_use(self) -> tuple[Stage, ...]:
        names = crossed_sets(self.settings, self.stages)
        names += [stage.name for stage in self.stages_behind(self.methods)]
        names += [stage.name for study in self.settings.studies for stage in self.shown_stages(study)]
        for readings in self.readings.values():
            names += [name for placed in readings.values() for method in placed.methods for name in method.stages]
        return with_needs(self.stages, names)

    def reuses_fits(self, study: str, reading: str) -> bool:
        same_methods = self.readings[study][reading].methods == self.readings[study][CLOSEST].methods
        return same_methods and all_studies()[study].on_shared_folds

    def backbones_in_use(self) -> set[str]:
        of_readings = [m for readings in self.readings.values() for placed in readings.values() for m in placed.methods]
        backbones = [stage.backbone for stage in self.stages_in_use()]
        backbones += [method.backbone for method in (*self.methods, *of_readings)]
        return set(filter(None, backbones))

    def _check_feature_sets(self, method: Method) -> None:
        feature_sets = [name for name, stage in self.stages.items() if not stage.pictures]
        for name in {features.stage for features in method.features} - set(feature_sets):
            known = ", ".join(feature_sets)
            raise InputError(f"methods.{method.name}: there is no feature set called {name}; there are {known}")

    def _with_checked_class_weights(self, method: Method) -> Method:
        """Where several data sets run, the weights may name the classes of another."""
        classes = dict.fromkeys(name for task in self.summary.tasks if not task.segments for name in task.classes)
        weighted = method.estimator.class_weights if method.estimator else {}
        unknown = [name for name in weighted if name not in classes]
        if not (classes and unknown):
            return method
        only_one = len(self.settings.use or self.settings.datasets) == 1 and not self.settings.external
        if only_one or len(unknown) < len(weighted):
            raise InputError(
                f"class_weight of {method.name}: {self.dataset} has no class {unknown[0]}; it has {', '.join(classes)}"
            )
        return method.noting("class_weight names no class of its data")

    def _place_readings(self, study: str) -> dict[str, PlacedReading]:
        placed = {}
        for reading, serving in _serving(study, self.settings, self.summary.modality)[1]:
            methods = all_studies()[study].methods(reading.settings, self.settings, self.placements[study].task)
            served = (with_marks(on_stages(method, serving), self.stages) for method in methods)
            placed[reading.name] = PlacedReading(reading, tuple(served))
        return placed

    def _built_in_methods(self) -> Iterator[Method]:
        settings = self.settings
        yield from controls.methods(self.summary.annotated)
        yield from controls.clinical_methods(settings.classifiers, self.summary.clinical)
        for name, placement in self.placements.items():
            study = all_studies()[name]
            visiting = study.modality != self.summary.modality
            for method in study.methods(study.section(settings), settings, placement.task):
                credited = replace(method, study=name, title=f"{method.title} ({study.paper.short})")
                yield credited.noting(f"made for {study.modality}, not {self.summary.modality}" if visiting else "")
            if study.slot:
                yield from general.on_slot(settings, study.slot, family=name)
            if study.features:
                yield from general.methods(settings.classifiers, study.feature_set, study.features, family=name)
        yield from reference.methods(settings, self.summary)
        for name in [*further_backbones(settings, self.stages), *settings.features]:
            yield from general.on_further_set(settings, name)

    def _with_trials(self, method: Method) -> Method:
        """The tasks that have what the method needs, each with its protocols."""
        possible = [
            Trial(task.name, protocol)
            for task in self.summary.tasks
            if task.segments == method.segments and (task.boxed or not method.needs_boxes)
            for protocol in task.protocols
        ]
        wanted = possible if method.trials is None else method.trials
        return replace(method, trials=tuple(trial for trial in possible if trial in wanted))
