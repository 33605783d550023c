"""The rules' param functions. Each takes the wildcards and gives frozen values."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from cervibench.backbones.weights import folder_state, locate
from cervibench.datasets.description import Description
from cervibench.datasets.registry import description_of
from cervibench.datasets.source import Source
from cervibench.datasets.summary import Shard
from cervibench.digest import checksum, file_state
from cervibench.errors import InputError
from cervibench.paths import DatasetFolder
from cervibench.settings import Section
from cervibench.specs import (
    AS_PUBLISHED,
    Call,
    Entrant,
    Method,
    Stage,
    Task,
    Template,
    Transfer,
    Trial,
    Weights,
    external,
    with_needs,
)
from cervibench.studies.declaration import CLOSEST, Coverage, KeyFigure, Origin, all_studies
from cervibench.workflow.catalogue import PlacedReading, can_be_explained, slots
from cervibench.workflow.configuration import readings_of
from cervibench.workflow.run import Run, stops_the_run


class Declared:
    def __init__(self, run: Run) -> None:
        self.run, self.settings = run, run.settings

    def folder(self, wildcards: Any) -> DatasetFolder:
        return DatasetFolder(self.run.paths, wildcards.dataset)

    # Data

    def source(self, wildcards: Any) -> Source:
        return self.run.sources[wildcards.dataset]

    def description(self, wildcards: Any) -> Description:
        return description_of(wildcards.dataset, self.settings)

    def descriptions(self, wildcards: Any) -> dict[str, Description]:
        """Of a data set and of those that it tests; without the wildcard, of all."""
        tested = wildcards.get("dataset")
        names = [tested, *self.run.trained_on(tested)] if tested else self.run.datasets
        return {name: description_of(name, self.settings) for name in names}

    def archive_state(self, wildcards: Any) -> list[tuple[int, ...] | None]:
        return list(map(file_state, self.source(wildcards).local_archives))

    def state_of_own_files(self, wildcards: Any) -> str | None:
        """One digest for the sheet and all of its pictures and masks, which are too many to be inputs."""
        return None if self.source(wildcards).fetched else self.run.fingerprint(wildcards.dataset)

    def longest_side(self, wildcards: Any) -> int:
        return self.settings.longest_side.of(self.source(wildcards).modality)

    def templates(self, wildcards: Any) -> tuple[Template, ...]:
        stages = self.run.stages[wildcards.dataset].values()
        return tuple(dict.fromkeys(stage.template for stage in stages if stage.template and not stage.template.dataset))

    @stops_the_run
    def weights(self, wildcards: Any) -> Weights:
        located = locate(wildcards.backbone, self.settings.backbones[wildcards.backbone].location)
        return replace(located, precision=self.settings.precision)

    def state_of_weights(self, wildcards: Any) -> list[tuple[int, ...] | None]:
        return folder_state(self.weights(wildcards))

    def own_normalisation(self, wildcards: Any) -> bool:
        """That of the default networks is known, so a machine without the hub needs no further file for them."""
        return self.weights(wildcards).model not in [slot.model for slot in slots()]

    def given_normalisation(self, wildcards: Any) -> dict[str, Any]:
        return self.settings.backbones[wildcards.backbone].normalisation

    # Stages

    def stage(self, wildcards: Any) -> Stage:
        return self.run.stages[wildcards.dataset][wildcards.stage]

    def earlier_stages(self, wildcards: Any) -> tuple[Stage, ...]:
        return with_needs(self.run.stages[wildcards.dataset], self.stage(wildcards).needs)

    def drawing_stages(self, wildcards: Any) -> tuple[Stage, ...]:
        return self.run.catalogue(wildcards.dataset).stages_drawing(wildcards.step)

    def shard(self, wildcards: Any) -> Shard:
        stage = self.stage(wildcards)
        wanted = stage.template
        template = self.run.catalogue(wanted.dataset or wildcards.dataset).summary.template(wanted) if wanted else None
        return self.run.catalogue(wildcards.dataset).summary.shard(int(wildcards.shard), stage, template)

    # Fitting

    def all_methods(self, wildcards: Any) -> tuple[Method, ...]:
        return self.run.catalogue(wildcards.dataset).methods

    def family_methods(self, wildcards: Any) -> tuple[Method, ...]:
        return self.run.catalogue(wildcards.dataset).family(wildcards.family)

    def tests_another(self, wildcards: Any) -> bool:
        """If so, the data set may be too small to learn from."""
        return bool(self.run.trained_on(wildcards.dataset))

    def state_of_imported(self, wildcards: Any) -> list[str]:
        return _checksums_of_imported(self.family_methods(wildcards))

    def family_gpus(self, wildcards: Any) -> int:
        return self._gpus_for(self.family_methods(wildcards))

    def curve_methods(self, wildcards: Any) -> tuple[Method, ...]:
        return self.run.catalogue(wildcards.dataset).curve_methods()

    def curve_gpus(self, wildcards: Any) -> int:
        return self._gpus_for(self.curve_methods(wildcards))

    def trials(self, wildcards: Any) -> tuple[Trial, ...]:
        """Every folder of predictions."""
        catalogue = self.run.catalogue(wildcards.dataset)
        trials = [Trial(task.name, protocol) for task in catalogue.summary.tasks for protocol in task.protocols]
        trials += [Trial(task.name, AS_PUBLISHED) for task, _ in catalogue.placements.values() if task]
        return tuple(dict.fromkeys(trials))

    @stops_the_run
    def model_method(self, wildcards: Any) -> Method:
        method = self.run.catalogue(wildcards.dataset).method(wildcards.method, wildcards.task)
        if method.imported:
            raise InputError(f"{method.name} is a file of predictions, and cannot be fitted")
        return method

    def model_stages(self, wildcards: Any) -> tuple[Stage, ...]:
        return self.run.catalogue(wildcards.dataset).stages_behind([self.model_method(wildcards)])

    def model_gpus(self, wildcards: Any) -> int:
        return self._gpus_for([self.model_method(wildcards)])

    @stops_the_run
    def explained_method(self, wildcards: Any) -> Method:
        catalogue = self.run.catalogue(wildcards.dataset)
        task = wildcards.get("task")
        methods = [catalogue.method(wildcards.method, task)] if task else catalogue.methods
        for method in methods:
            if method.name == wildcards.method and can_be_explained(method):
                return method
        raise InputError(f"{wildcards.method} has no heat maps: they are for classifiers that are fitted here")

    def explained_stages(self, wildcards: Any) -> tuple[Stage, ...]:
        return with_needs(self.run.stages[wildcards.dataset], self.explained_method(wildcards).stages)

    @property
    def gpus(self) -> int:
        return int(self.settings.device == "cuda")

    def _gpus_for(self, methods: Iterable[Method]) -> int:
        return self.gpus if any(method.trains_a_network for method in methods) else 0

    # From one data set to another

    def training_folder(self, wildcards: Any) -> DatasetFolder:
        return DatasetFolder(self.run.paths, wildcards.train)

    def same_patients(self, wildcards: Any) -> bool | None:
        """Unless the settings say, ids are known to be shared where the sets have one sheet or a folder of pictures."""
        names = (wildcards.train, wildcards.dataset)
        for pair in self.settings.external:
            if (pair.train, pair.test) == names and pair.same_patients is not None:
                return pair.same_patients
        trained, tested = map(self._places, names)
        return True if trained & tested else None

    def _places(self, dataset: str) -> set[Path]:
        source = self.run.sources[dataset]
        folders = set() if source.fetched else {Path(entry.path).parent for entry in self.run.listing(dataset).entries}
        return {place.resolve() for place in (Path(source.location), *folders)}

    def transfers(self, wildcards: Any) -> tuple[Transfer, ...]:
        return self.run.transfers(wildcards.dataset)

    def transfer_tasks(self, wildcards: Any) -> tuple[Task, ...]:
        return self.run.transfer(wildcards.dataset, wildcards.train).tasks

    def transfer_marks(self, wildcards: Any) -> tuple[str, ...]:
        own = self.run.catalogue(wildcards.dataset).summary.marks
        return (*own, *self.run.transfer(wildcards.dataset, wildcards.train).marks)

    def entrants(self, wildcards: Any) -> tuple[Entrant, ...]:
        entrants = self.run.transfer(wildcards.dataset, wildcards.train).entrants
        return tuple(entrant for entrant in entrants if entrant.method.family == wildcards.family)

    def trained_methods(self, wildcards: Any) -> list[Method]:
        return [entrant.method for entrant in self.entrants(wildcards)]

    def applied_methods(self, wildcards: Any) -> list[Method]:
        return [entrant.applied for entrant in self.entrants(wildcards)]

    def state_of_imported_entrants(self, wildcards: Any) -> list[str]:
        return _checksums_of_imported(self.trained_methods(wildcards), [external(wildcards.train)])

    def entrant_gpus(self, wildcards: Any) -> int:
        return self._gpus_for(self.trained_methods(wildcards))

    # Studies

    @stops_the_run
    def study_task(self, wildcards: Any) -> Task:
        if wildcards.study not in self.settings.studies:
            raise InputError(f"the setting `studies` leaves out {wildcards.study}")
        task, reason = self.run.catalogue(wildcards.dataset).placements[wildcards.study]
        if not task:
            raise InputError(f"{wildcards.dataset} does not support {wildcards.study}: {reason}")
        return task

    def study_settings(self, wildcards: Any) -> Section:
        return all_studies()[wildcards.study].section(self.settings)

    @stops_the_run
    def placed_reading(self, wildcards: Any) -> PlacedReading:
        self.study_task(wildcards)  # which refuses a study that cannot run here
        readings = self.run.catalogue(wildcards.dataset).readings[wildcards.study]
        return readings[wildcards.get("reading", CLOSEST)]

    def reading_settings(self, wildcards: Any) -> Section:
        return self.placed_reading(wildcards).reading.settings

    def reading_methods(self, wildcards: Any) -> tuple[Method, ...]:
        return self.placed_reading(wildcards).methods

    def reuses_fits(self, wildcards: Any) -> bool:
        name = self.placed_reading(wildcards).reading.name
        return self.run.catalogue(wildcards.dataset).reuses_fits(wildcards.study, name)

    def methods_to_fit(self, wildcards: Any) -> tuple[Method, ...]:
        return () if self.reuses_fits(wildcards) else self.reading_methods(wildcards)

    def reading_gpus(self, wildcards: Any) -> int:
        return self._gpus_for(self.methods_to_fit(wildcards))

    def reading_titles(self, wildcards: Any) -> dict[str, str]:
        readings = readings_of(all_studies()[wildcards.study], self.settings)
        return {reading.name: reading.about for reading in readings}

    def key_figures(self, wildcards: Any) -> tuple[KeyFigure, ...]:
        return all_studies()[wildcards.study].key_figures

    def study_methods_and_controls(self, wildcards: Any) -> tuple[Method, ...]:
        catalogue = self.run.catalogue(wildcards.dataset)
        return catalogue.of_study(wildcards.study) + tuple(m for m in catalogue.methods if m.role == "control")

    def shown_stages(self, wildcards: Any) -> tuple[Stage, ...]:
        return self.run.catalogue(wildcards.dataset).shown_stages(wildcards.study)

    def study_protocol(self, wildcards: Any) -> Call:
        return all_studies()[wildcards.study].part("protocol", "run")

    def study_outputs(self, wildcards: Any) -> Call:
        return all_studies()[wildcards.study].part("outputs", "write")

    def origin(self, wildcards: Any) -> Origin:
        if all_studies()[wildcards.study].is_own_data(self.run.catalogue(wildcards.dataset).summary):
            return "the paper"
        return "the user" if self.description(wildcards).own else "a stand-in"

    def auditors(self, wildcards: Any) -> dict[str, Call]:
        return {name: study.part("audit", "checks") for name, study in all_studies().items()}

    def coverage(self, wildcards: Any) -> tuple[Coverage, ...]:
        return tuple(map(self.run.coverage, self.settings.studies))

    # Report

    def inspected_stages(self, wildcards: Any) -> tuple[Stage, ...]:
        catalogue = self.run.catalogue(wildcards.dataset)
        return tuple(stage for study in self.settings.studies for stage in catalogue.shown_stages(study))

    def citations(self, wildcards: Any) -> dict[str, str]:
        return {slot.model: slot.citation for slot in slots()}

    def timed_logs(self, wildcards: Any) -> tuple[tuple[str, str], ...]:
        """A title and a pattern of logs for each part of the run that is worth timing."""
        timed = []
        for catalogue in map(self.run.catalogue, self.run.datasets):
            data, studies = catalogue.dataset, [name for name, (task, _) in catalogue.placements.items() if task]
            families = dict.fromkeys(method.family for method in catalogue.methods)
            timed += [(rule, f"{rule}/{data}.log") for rule in ("fetch", "samples", "folds", "score", "compare")]
            timed += [(f"stages: {each.name}", f"stages/{data}/{each.name}/*") for each in catalogue.stages_in_use()]
            timed += [(f"fit: {family}", f"fit/{data}/{family}.log") for family in families]
            timed += [(f"{rule}: {s}", f"{rule}/{data}/{s}.log") for rule in ("as_published", "study") for s in studies]
            timed += [(f"readings: {study}", f"reading/{data}/{study}/*") for study in studies]
            timed += [(f"fit: {external(train)}", f"external/{data}/{train}/*") for train in self.run.trained_on(data)]
        return tuple(sorted(timed))


@stops_the_run
def _checksums_of_imported(methods: Iterable[Method], protocols: Collection[str] = ()) -> list[str]:
    """Of the files for those `protocols`, or else for each method's own."""
    files = []
    for method in methods:
        wanted = protocols or [trial.protocol for trial in method.trials or ()]
        files += [file for protocol, file in method.imported if protocol in wanted]
    for file in files:
        if not Path(file).is_file():
            raise InputError(f"{file}: this file of predictions does not exist")
    return list(map(checksum, files))
