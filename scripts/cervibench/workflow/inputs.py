"""The rules' input functions. Each takes the wildcards and gives paths."""

from collections.abc import Sequence
from typing import Any

from cervibench.errors import InputError
from cervibench.studies.declaration import CLOSEST
from cervibench.workflow.catalogue import can_be_explained, crossed_sets
from cervibench.workflow.declared import Declared
from cervibench.workflow.manuscript import refuse_unknown_names
from cervibench.workflow.run import Run, stops_the_run


class Inputs:
    def __init__(self, run: Run, declared: Declared) -> None:
        self.run, self.paths, self.declared = run, run.paths, declared

    # Data and stages

    def downloads(self, wildcards: Any) -> list[str]:
        return [self.paths.fetched.format(**wildcards)] if self.run.sources[wildcards.dataset].fetched else []

    def earlier_stages(self, wildcards: Any) -> list[str]:
        names = [stage.name for stage in self.declared.earlier_stages(wildcards) if stage.leaves_files]
        return [self.paths.shard.format(dataset=wildcards.dataset, stage=name, shard=wildcards.shard) for name in names]

    def owner_of_template(self, wildcards: Any) -> list[str]:
        template = self.declared.stage(wildcards).template
        if not (template and template.dataset):
            return []
        return [self.paths.samples.format(dataset=self.run.catalogue(template.dataset).dataset)]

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

    def all_subgroup_scores(self, wildcards: Any) -> list[str]:
        return self._of_each_dataset(self.paths.subgroup_scores, self.run.with_subgroups)

    def subgroup_scores(self, wildcards: Any) -> list[str]:
        return [self.paths.subgroup_scores.format(**wildcards)] if wildcards.dataset in self.run.with_subgroups else []

    def curve_features(self, wildcards: Any) -> list[str]:
        return self.run.features_of(wildcards.dataset, self.declared.curve_methods(wildcards))

    def curve_arrays(self, wildcards: Any) -> list[str]:
        return self.run.arrays_of(wildcards.dataset, self.declared.curve_methods(wildcards))

    def curve_weights(self, wildcards: Any) -> list[str]:
        return self.run.weights(self.declared.curve_methods(wildcards))

    # Heat maps

    def explained_fits(self, wildcards: Any) -> list[str]:
        """They say which errors are the worst."""
        methods = [] if wildcards.get("image") else [self.declared.explained_method(wildcards)]
        return self.run.fits(wildcards.dataset, methods)

    def explained_features(self, wildcards: Any) -> list[str]:
        return self.run.features_of(wildcards.dataset, [self.declared.explained_method(wildcards)])

    def explained_arrays(self, wildcards: Any) -> list[str]:
        return self.run.arrays_of(wildcards.dataset, [self.declared.explained_method(wildcards)])

    def explained_start_weights(self, wildcards: Any) -> list[str]:
        return self.run.weights([self.declared.explained_method(wildcards)])

    def explained_stage_weights(self, wildcards: Any) -> list[str]:
        return self.run.weights(self.declared.explained_stages(wildcards))

    @stops_the_run
    def heat_maps(self, wildcards: Any) -> list[str]:
        if wanted := set(self.run.settings.explain.methods):
            methods = [method for name in self.run.datasets for method in self.run.catalogue(name).methods]
            for name in wanted - {method.name for method in methods if can_be_explained(method)}:
                raise InputError(f"explain.methods: no data set has a classifier {name} that is fitted here")
        names = self.run.catalogue(wildcards.dataset).explained_methods()
        return [self.paths.heat_maps.format(method=name, **wildcards) for name in names]

    # From one data set to another

    def training_samples(self, wildcards: Any) -> str:
        return self.paths.samples.format(dataset=wildcards.train)

    def training_summary(self, wildcards: Any) -> str:
        return self.paths.summary.format(dataset=wildcards.train)

    def training_features(self, wildcards: Any) -> list[str]:
        return self.run.features_of(wildcards.train, self.declared.trained_methods(wildcards))

    def tested_features(self, wildcards: Any) -> list[str]:
        return self.run.features_of(wildcards.dataset, self.declared.applied_methods(wildcards))

    def entrant_arrays(self, wildcards: Any) -> list[str]:
        training = self.run.arrays_of(wildcards.train, self.declared.trained_methods(wildcards))
        return training + self.run.arrays_of(wildcards.dataset, self.declared.applied_methods(wildcards))

    def entrant_weights(self, wildcards: Any) -> list[str]:
        return self.run.weights(self.declared.trained_methods(wildcards))

    def external_fits(self, wildcards: Any) -> list[str]:
        fits = []
        for transfer in self.declared.transfers(wildcards):
            methods = [entrant.method for entrant in transfer.entrants]
            fits += self.run.external_fits(wildcards.dataset, transfer.train, methods)
        return fits

    def overlaps(self, wildcards: Any) -> list[str]:
        trained_on = self.run.trained_on(wildcards.dataset)
        return [self.paths.overlap.format(dataset=wildcards.dataset, train=train) for train in trained_on]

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
        return [stage.name for stage in self.declared.shown_stages(wildcards) if stage.leaves_files]

    def _of_each_study(self, pattern: str) -> list[str]:
        studies = map(self.run.coverage, self.run.settings.studies)
        return [pattern.format(study=study.name, dataset=name) for study in studies for name in study.datasets]

    # Report

    def study_pages(self, wildcards: Any) -> list[str]:
        return self._of_each_study(self.paths.study_page)

    def comparison_pages(self, wildcards: Any) -> list[str]:
        return self._of_each_dataset(self.paths.comparison_page)

    @stops_the_run
    def manuscript_scores(self, wildcards: Any) -> list[str]:
        refuse_unknown_names(self.run)
        return self.all_scores(wildcards)

    def weights_in_use(self, wildcards: Any) -> list[str]:
        backbones = {name for each in map(self.run.catalogue, self.run.datasets) for name in each.backbones_in_use()}
        return [self.paths.weights.format(backbone=name) for name in sorted(backbones)]

    def inspected_stages(self, wildcards: Any) -> list[str]:
        stages = self.declared.inspected_stages(wildcards)
        return self.run.shards(wildcards.dataset, (stage.name for stage in stages if stage.leaves_files))

    def _of_each_dataset(self, pattern: str, names: Sequence[str] | None = None) -> list[str]:
        """Asking for the catalogue has a job wait for the check, and be judged only by what that changes."""
        names = self.run.datasets if names is None else names
        return [pattern.format(dataset=self.run.catalogue(name).dataset) for name in names]

    # Targets

    def crossed_features(self, wildcards: Any) -> list[str]:
        sets = {name: crossed_sets(self.run.settings, stages) for name, stages in self.run.stages.items()}
        tables = [table for dataset, names in sets.items() for table in self.run.tables(dataset, names)]
        return tables + self._clinical_tables()

    def all_overlaps(self, wildcards: Any) -> list[str]:
        return [self.paths.overlap.format(dataset=pair.test, train=pair.train) for pair in self.run.settings.external]

    def subgroup_table(self, wildcards: Any) -> list[str]:
        return [self.paths.subgroups] if self.run.with_subgroups else []

    @stops_the_run
    def curve_pages(self, wildcards: Any) -> list[str]:
        """Of the data sets that have one of the chosen methods."""
        found = {name: self.run.catalogue(name).curve_methods() for name in self.run.datasets}
        known = {method.name for methods in found.values() for method in methods}
        for name in set(self.run.settings.learning_curve.methods) - known:
            raise InputError(f"learning_curve.methods: no data set has a method {name} that can be fitted")
        return [self.paths.learning_curve_page.format(dataset=name) for name, methods in found.items() if methods]

    @stops_the_run
    def learning_curves(self, wildcards: Any) -> list[str]:
        if not self.run.settings.learning_curve.methods:
            raise InputError("name the methods first, as in `learning_curve: {methods: [reference]}`")
        return self.curve_pages(wildcards)

    def figure_folders(self, wildcards: Any) -> list[str]:
        return self._of_each_dataset(self.paths.comparison) + self._of_each_study(self.paths.study)

    def handcrafted_features(self, wildcards: Any) -> list[str]:
        return self._feature_tables(pretrained=False) + self._clinical_tables()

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

    def _clinical_tables(self) -> list[str]:
        return [self.paths.clinical_table.format(dataset=name) for name in self.run.with_clinical]

    def _feature_tables(self, pretrained: bool) -> list[str]:
        tables = []
        for dataset, stages in self.run.stages.items():
            names = crossed_sets(self.run.settings, stages)
            names += [part.stage for method in self.run.catalogue(dataset).methods for part in method.features]
            tables += self.run.tables(dataset, (name for name in names if bool(stages[name].backbone) == pretrained))
        return tables
