"""The rules' input functions. Each takes the wildcards and gives paths."""

from typing import Any

from cervibench.errors import InputError
from cervibench.studies.declaration import CLOSEST
from cervibench.workflow.catalogue import crossed_sets
from cervibench.workflow.declared import Declared
from cervibench.workflow.run import Run, stops_the_run


class Inputs:
    def __init__(self, run: Run, declared: Declared) -> None:
        self.run, self.paths, self.declared = run, run.paths, declared

    # Data and stages

    def downloads(self, wildcards: Any) -> list[str]:
        return [self.paths.fetched.format(**wildcards)] if self.run.sources[wildcards.dataset].fetched else []

    def earlier_stages(self, wildcards: Any) -> list[str]:
        needs = self.declared.stage(wildcards).needs
        return [self.paths.shard.format(dataset=wildcards.dataset, stage=name, shard=wildcards.shard) for name in needs]

    def stage_weights(self, wildcards: Any) -> str:
        return self.run.weights([self.declared.stage(wildcards)])[0]

    def first_shard(self, wildcards: Any) -> str:
        """It exists whatever the data, so the rule graph shows every stage before any data has been checked."""
        return self.paths.shard.format(shard=0, **wildcards)

    def other_shards(self, wildcards: Any) -> list[str]:
        return self.run.shards(wildcards.dataset, [wildcards.stage])[1:]

    # Fitting

    def family_features(self, wildcards: Any) -> list[str]:
        return self.run.features_of(wildcards.dataset, self.declared.family_methods(wildcards))

    def family_arrays(self, wildcards: Any) -> list[str]:
        return self.run.arrays_of(wildcards.dataset, self.declared.family_methods(wildcards))

    def family_weights(self, wildcards: Any) -> list[str]:
        return self.run.weights(self.declared.family_methods(wildcards))

    def model_features(self, wildcards: Any) -> list[str]:
        return self.run.features_of(wildcards.dataset, [self.declared.model_method(wildcards)])

    def model_arrays(self, wildcards: Any) -> list[str]:
        return self.run.arrays_of(wildcards.dataset, [self.declared.model_method(wildcards)])

    def model_start_weights(self, wildcards: Any) -> list[str]:
        return self.run.weights([self.declared.model_method(wildcards)])

    def model_stage_weights(self, wildcards: Any) -> list[str]:
        return self.run.weights(self.declared.model_stages(wildcards))

    def all_fits(self, wildcards: Any) -> list[str]:
        return self.run.fits(wildcards.dataset, self.declared.all_methods(wildcards))

    def all_scores(self, wildcards: Any) -> list[str]:
        return self._of_each_dataset(self.paths.scores)

    # Studies

    def protocol_features(self, wildcards: Any) -> list[str]:
        return self.run.features_of(wildcards.dataset, self.declared.methods_to_fit(wildcards))

    def protocol_arrays(self, wildcards: Any) -> list[str]:
        return self.run.arrays_of(wildcards.dataset, self.declared.methods_to_fit(wildcards))

    def protocol_weights(self, wildcards: Any) -> list[str]:
        return self.run.weights(self.declared.methods_to_fit(wildcards))

    def protocol_fits(self, wildcards: Any) -> list[str]:
        reused = self.declared.reading_methods(wildcards) if self.declared.reuses_fits(wildcards) else ()
        return self.run.fits(wildcards.dataset, reused)

    def other_readings(self, wildcards: Any) -> list[str]:
        names = [name for name in self.declared.reading_titles(wildcards) if name != CLOSEST]
        return [self.paths.measured_reading.format(reading=name, **wildcards) for name in names]

    def study_fits(self, wildcards: Any) -> list[str]:
        return self.run.fits(wildcards.dataset, self.declared.study_methods_and_controls(wildcards))

    def study_tables(self, wildcards: Any) -> list[str]:
        return self.run.tables(wildcards.dataset, self._shown_stages(wildcards))

    def study_pictures(self, wildcards: Any) -> list[str]:
        return self.run.shards(wildcards.dataset, self._shown_stages(wildcards))

    def findings(self, wildcards: Any) -> list[str]:
        return self._of_each_study(self.paths.findings)

    def readings(self, wildcards: Any) -> list[str]:
        return self._of_each_study(self.paths.study_readings)

    def _shown_stages(self, wildcards: Any) -> list[str]:
        return [stage.name for stage in self.run.catalogue(wildcards.dataset).shown_stages(wildcards.study)]

    def _of_each_study(self, pattern: str) -> list[str]:
        studies = map(self.run.coverage, self.run.settings.studies)
        return [pattern.format(study=study.name, dataset=name) for study in studies for name in study.datasets]

    # Report

    def study_pages(self, wildcards: Any) -> list[str]:
        return self._of_each_study(self.paths.study_page)

    def comparison_pages(self, wildcards: Any) -> list[str]:
        return self._of_each_dataset(self.paths.comparison_page)

    def weights_in_use(self, wildcards: Any) -> list[str]:
        backbones = {name for each in map(self.run.catalogue, self.run.datasets) for name in each.backbones_in_use()}
        return [self.paths.weights.format(backbone=name) for name in sorted(backbones)]

    def inspected_stages(self, wildcards: Any) -> list[str]:
        return self.run.shards(wildcards.dataset, (stage.name for stage in self.declared.inspected_stages(wildcards)))

    def _of_each_dataset(self, pattern: str) -> list[str]:
        return [pattern.format(dataset=self.run.catalogue(name).dataset) for name in self.run.datasets]

    # Targets

    def crossed_features(self, wildcards: Any) -> list[str]:
        sets = {name: crossed_sets(self.run.settings, stages) for name, stages in self.run.stages.items()}
        return [table for dataset, names in sets.items() for table in self.run.tables(dataset, names)]

    def figure_folders(self, wildcards: Any) -> list[str]:
        return self._of_each_dataset(self.paths.comparison) + self._of_each_study(self.paths.study)

    def handcrafted_features(self, wildcards: Any) -> list[str]:
        return self._feature_tables(pretrained=False)

    def embeddings(self, wildcards: Any) -> list[str]:
        return self._feature_tables(pretrained=True)

    @stops_the_run
    def study_folders(self, study: str) -> list[str]:
        if study not in self.run.settings.studies:
            raise InputError(f"the setting `studies` leaves out {study}")
        coverage = self.run.coverage(study)
        if not coverage.datasets:
            reasons = [f"{dataset}: {reason}" for dataset, reason in coverage.skipped]
            raise InputError("\n  ".join([f"no data set in use supports {study}:", *reasons]))
        return [self.paths.study.format(study=study, dataset=dataset) for dataset in coverage.datasets]

    def _feature_tables(self, pretrained: bool) -> list[str]:
        tables = []
        for dataset, stages in self.run.stages.items():
            names = crossed_sets(self.run.settings, stages)
            names += [part.stage for method in self.run.catalogue(dataset).methods for part in method.features]
            tables += self.run.tables(dataset, (name for name in names if bool(stages[name].backbone) == pretrained))
        return tables
