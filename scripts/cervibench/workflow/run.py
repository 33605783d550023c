"""One run's settings, paths and data sets, from which the rules' input functions take their answers."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import cache, wraps
from pathlib import Path
from typing import Any

from cervibench.atomic import read_json
from cervibench.datasets.registry import source_of
from cervibench.datasets.source import fingerprint
from cervibench.datasets.summary import Summary
from cervibench.digest import file_state
from cervibench.errors import InputError
from cervibench.paths import Paths
from cervibench.specs import Method, Stage, Transfer
from cervibench.studies.declaration import Coverage, all_studies
from cervibench.workflow.catalogue import Catalogue, declare_stages
from cervibench.workflow.configuration import datasets_in_use, read_settings
from cervibench.workflow.ending import ending
from cervibench.workflow.transfers import plan_transfer


def stops_the_run[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """End on bad input, with our message. Snakemake would pass over the error wherever an old output exists."""

    @wraps(function)
    def guarded(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            return function(*arguments, **keywords)
        except InputError as error:
            ending.while_planning.append(str(error))
            sys.exit(1)

    return guarded


class Run:
    @stops_the_run
    def __init__(self, config: Mapping[str, Any], home: Path, checked_summary: Callable[[str], str]) -> None:
        """`checked_summary` gives a data set's summary file, once its checkpoint has passed."""
        self.home = home
        self.settings = read_settings(config)
        self.paths = Paths(self.settings.results_dir)
        self.datasets = datasets_in_use(self.settings, config)
        self.sources = {name: source_of(name, self.settings, self.paths) for name in self.datasets}
        self.stages = {
            name: declare_stages(self.settings, name, source.modality) for name, source in self.sources.items()
        }
        for pair in self.settings.external:
            trained, tested = self.sources[pair.train].modality, self.sources[pair.test].modality
            if trained != tested:
                raise InputError(
                    f"external: {pair.train} is {trained} and {pair.test} is {tested}; the modalities differ"
                )
        self.with_clinical = [name for name, source in self.sources.items() if source.uses.clinical]
        self.with_subgroups = [
            name for name, source in self.sources.items() if source.uses.subgroups or source.uses.site
        ]

        self.listing = cache(lambda dataset: self.sources[dataset].listing())
        self.fingerprint = cache(lambda dataset: fingerprint(self.listing(dataset)))
        self._checked_summary = checked_summary
        self._catalogue = cache(self._read_catalogue)
        self._transfer = cache(plan_transfer)

    @stops_the_run
    def catalogue(self, dataset: str) -> Catalogue:
        path = str(self._checked_summary(dataset))
        return self._catalogue(dataset, path, file_state(path))

    def _read_catalogue(self, dataset: str, path: str, state: object) -> Catalogue:
        return Catalogue(self.settings, dataset, read_json(path, Summary))

    def trained_on(self, dataset: str) -> list[str]:
        """The data sets whose methods are tested on this one."""
        return [pair.train for pair in self.settings.external if pair.test == dataset]

    @stops_the_run
    def transfer(self, dataset: str, train: str) -> Transfer:
        if train not in self.trained_on(dataset):
            raise InputError(f"the setting `external` has no {{train: {train}, test: {dataset}}}")
        return self._transfer(self.catalogue(train), self.catalogue(dataset))

    def transfers(self, dataset: str) -> tuple[Transfer, ...]:
        return tuple(self.transfer(dataset, train) for train in self.trained_on(dataset))

    def stage_names(self, wanted: Callable[[Stage], object]) -> str:
        """A wildcard constraint."""
        names = {name for stages in self.stages.values() for name, stage in stages.items() if wanted(stage)}
        return "|".join(sorted(names))

    def steps_on_request(self) -> str:
        """A wildcard constraint."""
        stages = [stage for declared in self.stages.values() for stage in declared.values()]
        steps = {step for stage in stages for step in stage.pictures if step not in stage.kept}
        return "|".join(map(re.escape, sorted(steps))) or "(?!)"

    def coverage(self, study: str) -> Coverage:
        reasons = {dataset: self.catalogue(dataset).placements[study].reason for dataset in self.datasets}
        ran = tuple(dataset for dataset, reason in reasons.items() if not reason)
        skipped = tuple((dataset, reason) for dataset, reason in reasons.items() if reason)
        declared = all_studies()[study]
        return Coverage(study, declared.paper, declared.key_figures[0], ran, skipped)

    def shards(self, dataset: str, stages: Iterable[str]) -> list[str]:
        numbers = range(len(self.catalogue(dataset).summary.shards))
        names = dict.fromkeys(stages)
        return [self.paths.shard.format(dataset=dataset, stage=name, shard=n) for name in names for n in numbers]

    def tables(self, dataset: str, stages: Iterable[str]) -> list[str]:
        declared = self.stages[dataset]
        return [self.paths.table(declared[name]).format(dataset=dataset, stage=name) for name in dict.fromkeys(stages)]

    def features_of(self, dataset: str, methods: Iterable[Method]) -> list[str]:
        return self.tables(dataset, (part.stage for method in methods for part in method.features))

    def arrays_of(self, dataset: str, methods: Iterable[Method]) -> list[str]:
        """The shards, which stand for each image's files."""
        return self.shards(dataset, (part.stage for method in methods for part in method.arrays if part.stage))

    def fits(self, dataset: str, methods: Iterable[Method]) -> list[str]:
        families = dict.fromkeys(method.family for method in methods)
        return [self.paths.fit.format(dataset=dataset, family=family) for family in families]

    def external_fits(self, dataset: str, train: str, methods: Iterable[Method]) -> list[str]:
        families = dict.fromkeys(method.family for method in methods)
        return [self.paths.external_fit.format(dataset=dataset, train=train, family=family) for family in families]

    def weights(self, users: Iterable[Method | Stage]) -> list[str]:
        backbones = dict.fromkeys(user.backbone for user in users if user.backbone)
        return [self.paths.weights.format(backbone=backbone) for backbone in backbones]
