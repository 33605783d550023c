"""The input functions of rules/by_name.smk. Each gives an output of the job that writes the file that is asked for."""

from typing import Any

from cervibench.datasets.summary import shard_of
from cervibench.errors import InputError
from cervibench.specs import AS_PUBLISHED, EXPERT, ORIGINAL, Stage, Transfer, external
from cervibench.workflow.declared import Declared
from cervibench.workflow.run import Run, stops_the_run


class Makers:
    def __init__(self, run: Run, declared: Declared) -> None:
        self.run, self.paths, self.declared = run, run.paths, declared

    @stops_the_run
    def of_picture(self, wildcards: Any) -> str:
        stages = self.run.catalogue(wildcards.dataset).stages
        if wildcards.step in (ORIGINAL, EXPERT):
            self._refuse_unknown_image(wildcards, "masked" if wildcards.step == EXPERT else "pixels")
            return self.paths.samples.format(dataset=wildcards.dataset)
        for stage in stages.values():
            if wildcards.step in stage.pictures:
                return self._shard_with_image(wildcards, stage)
        steps = ", ".join([ORIGINAL, EXPERT, *(step for stage in stages.values() for step in stage.pictures)])
        raise InputError(f"there is no step called {wildcards.step}; there are {steps}")

    @stops_the_run
    def before_drawing(self, wildcards: Any) -> list[str]:
        """What a picture that no stage keeps is drawn from."""
        *earlier, last = self.declared.drawing_stages(wildcards)
        self._shard_with_image(wildcards, last)  # which refuses an image that has no such picture
        return [self._shard_with_image(wildcards, stage) for stage in earlier if stage.leaves_files]

    @stops_the_run
    def of_features(self, wildcards: Any) -> str:
        return self._shard_with_image(wildcards, self.declared.stage(wildcards))

    @stops_the_run
    def of_folds(self, wildcards: Any) -> str:
        if transfer := self._transfer(wildcards):
            return self.paths.overlap.format(train=transfer.train, **wildcards)
        self._refuse_unknown_trial(wildcards, with_studies=False)
        return self.paths.folds.format(**wildcards)

    @stops_the_run
    def of_note(self, wildcards: Any) -> str:
        transfer = self._transfer(wildcards)
        if not transfer:
            self._refuse_unknown_trial(wildcards, with_studies=True)
        if not (self.run.catalogue(wildcards.dataset).summary.marks or (transfer and transfer.marks)):
            raise InputError(f"nothing limits the figures of {wildcards.dataset}, so its predictions have no note")
        return self.of_folds(wildcards) if transfer else self.paths.notes.format(**wildcards)

    @stops_the_run
    def of_predictions(self, wildcards: Any) -> str:
        catalogue = self.run.catalogue(wildcards.dataset)
        if wildcards.protocol == AS_PUBLISHED:
            for study, (task, _) in catalogue.placements.items():
                if task and task.name == wildcards.task and f"{wildcards.method}_".startswith(f"{study}_"):
                    return self.paths.as_published.format(study=study, **wildcards)
        elif transfer := self._transfer(wildcards):
            for entrant in transfer.entrants:
                if (entrant.tested_on.name, entrant.method.name) == (wildcards.task, wildcards.method):
                    return self.run.external_fits(wildcards.dataset, transfer.train, [entrant.method])[0]
        else:
            method = catalogue.method(wildcards.method, wildcards.task)
            if wildcards.protocol in method.protocols(wildcards.task):
                return self.run.fits(wildcards.dataset, [method])[0]
        raise InputError(f"{wildcards.method} has no {wildcards.protocol} predictions for the task {wildcards.task}")

    @stops_the_run
    def of_learning_curve(self, wildcards: Any) -> str:
        if not self.declared.curve_methods(wildcards):
            raise InputError(
                f"name a method of {wildcards.dataset} first, as in `learning_curve: {{methods: [reference]}}`"
            )
        return self.paths.learning_curve_page.format(**wildcards)

    def _transfer(self, wildcards: Any) -> Transfer | None:
        """The one that the wildcards' protocol and task belong to."""
        for train in self.run.trained_on(wildcards.dataset):
            if wildcards.protocol == external(train):
                transfer = self.run.transfer(wildcards.dataset, train)
                return transfer if wildcards.task in [task.name for task in transfer.tasks] else None
        return None

    def _shard_with_image(self, wildcards: Any, stage: Stage) -> str:
        shards = self.run.shards(wildcards.dataset, [stage.name])
        self._refuse_unknown_image(wildcards, "boxes" if stage.annotation == "boxes" else "pixels")
        return shards[shard_of(wildcards.image, len(shards))]

    def _refuse_unknown_image(self, wildcards: Any, needed: str) -> None:
        """`needed` is a column of the samples table that must not be empty or false."""
        from cervibench.tables import read_table

        table = read_table(self.paths.samples.format(**wildcards), ["image", needed])
        images = table["image"].to_pylist()
        if wildcards.image not in images:
            sheet = self.paths.sheet.format(**wildcards)
            raise InputError(f"{wildcards.dataset} has no image called {wildcards.image}; the ids are in {sheet}")
        if not table[needed][images.index(wildcards.image)].as_py():
            raise InputError(f"that file needs an expert's annotation, which {wildcards.image} lacks")

    def _refuse_unknown_trial(self, wildcards: Any, with_studies: bool) -> None:
        trials = [trial for trial in self.declared.trials(wildcards) if with_studies or trial.protocol != AS_PUBLISHED]
        if (wildcards.task, wildcards.protocol) not in trials:
            known = ", ".join(map("/".join, trials))
            raise InputError(f"{wildcards.dataset} has no {wildcards.task}/{wildcards.protocol}; it has {known}")
