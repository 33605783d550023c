"""Deleting what a cold run would not have made. Only files that a job has declared or claimed are touched."""

from collections.abc import Collection, Mapping
from pathlib import Path

from cervibench.atomic import PARTIAL_FILES
from cervibench.claims import Claimed, all_claimed, delete_below, read_claims, write_claims
from cervibench.paths import RECORDS, adopted_file, claims_file, record_file
from cervibench.specs import with_needs
from cervibench.workflow.catalogue import Catalogue, can_be_explained
from cervibench.workflow.ownership import RELATIVE, matcher
from cervibench.workflow.records import Record, Records, read_record
from cervibench.workflow.run import Run


class Tidier:
    """A data set that this run has not checked is left as it is, and so is every saved model."""

    def __init__(self, run: Run, records: Records, catalogues: Mapping[str, Catalogue]) -> None:
        self.run, self.records, self.results, self.catalogues = run, records, run.paths.results, catalogues
        self._stages = {name: self._stages_in_use(catalogue) for name, catalogue in catalogues.items()}

    def tidy(self, wanted: Collection[str], complete: bool) -> None:
        """`wanted` names this run's jobs, and `complete` says that it has made all of the default target."""
        folder = record_file(self.results, "any").parent
        names = [path.relative_to(folder).as_posix().removesuffix(".json") for path in folder.rglob("*.json")]
        jobs = {name: record for name in names if (record := read_record(record_file(self.results, name)))}
        obsolete = [name for name, record in jobs.items() if name not in wanted and self._is_obsolete(record)]
        claims = {name: read_claims(claims_file(self.results, name)) or Claimed([], []) for name in jobs}

        settled = [name for name, record in jobs.items() if record.finished and claims[name].former]
        unwanted = {file for name in settled for file in claims[name].former}
        for name in obsolete:
            unwanted.update(jobs.pop(name).declared, *claims[name])
        adopted = all_claimed([adopted_file(self.results)]) if complete else set()
        unwanted |= self._in_use(adopted)
        if not unwanted:
            return

        kept = {file for name, record in jobs.items() for file in (*record.declared, *claims[name].files)}
        for file in unwanted - kept:
            delete_below(self.results, file)

        # The lists go last, so that a run which is killed here leaves the rest to the next.
        for name in settled:
            write_claims(claims_file(self.results, name), Claimed(claims[name].files, []))
        for name in obsolete:
            self._delete(claims_file(self.results, name))
            self._delete(record_file(self.results, name))
        if adopted:
            write_claims(adopted_file(self.results), Claimed([], sorted(adopted - unwanted)))

    def delete_partial_files(self) -> None:
        """Those of killed jobs."""
        partial = list(self.results.glob(PARTIAL_FILES))
        tops = {pattern.partition("/")[0] for pattern in RELATIVE.patterns() if "/" in pattern}
        for top in (*tops, RECORDS):
            partial += (self.results / top).rglob(PARTIAL_FILES)
        for path in partial:
            self._delete(path)

    def _is_obsolete(self, record: Record) -> bool:
        wildcards = record.wildcards
        if "backbone" in wildcards:
            used = any(wildcards["backbone"] in each.backbones_in_use() for each in self.catalogues.values())
            return len(self.catalogues) == len(self.run.datasets) and not used
        if record.rule == "subgroup_table":
            return not self.run.with_subgroups
        catalogue = self.catalogues.get(wildcards.get("dataset", ""))
        if catalogue is None or record.rule == "model":
            return False
        if record.rule in ("inspect", "contact_sheet"):
            return self.records.inputs_have_changed(record)
        if record.rule == "explain_errors":
            return wildcards["method"] not in catalogue.explained_methods()
        if record.rule in ("draw_picture", "explain_image"):
            return not self._is_still_true(record, catalogue)

        optional = {
            "fit_learning_curve": catalogue.curve_methods(),
            "clinical_table": catalogue.summary.clinical,
            "score_subgroups": catalogue.dataset in self.run.with_subgroups,
        }
        if record.rule in optional:
            return not optional[record.rule]
        if "train" in wildcards:
            return not self._is_transferred(catalogue.dataset, wildcards["train"], wildcards.get("family"))

        declared = {
            "study": [name for name, placement in catalogue.placements.items() if placement.task],
            "reading": list(catalogue.readings.get(wildcards.get("study", ""), ())),
            "family": [method.family for method in catalogue.methods],
            "stage": self._stages[catalogue.dataset],
            "shard": list(map(str, range(len(catalogue.summary.shards)))),
        }
        return any(wildcards[name] not in values for name, values in declared.items() if name in wildcards)

    def _is_still_true(self, record: Record, catalogue: Catalogue) -> bool:
        """Of a picture that was asked for in an earlier run."""
        scripts = self.run.home.resolve() / "scripts"
        if record.rule == "draw_picture":
            stages = catalogue.stages_drawing(record.wildcards["step"])
            return self.records.would_be_the_same(record, scripts / "draw_picture.py", stages=stages)

        for method in catalogue.methods:
            if method.name == record.wildcards["method"] and can_be_explained(method):
                params = {"method": method, "stages": with_needs(catalogue.stages, method.stages)}
                return self.records.would_be_the_same(
                    record, scripts / "explain.py", **params, seed=self.run.settings.seed
                )
        return False

    def _is_transferred(self, dataset: str, train: str, family: str | None) -> bool:
        if train not in self.run.trained_on(dataset):
            return False
        if family is None or train not in self.catalogues:
            return True
        return any(entrant.method.family == family for entrant in self.run.transfer(dataset, train).entrants)

    def _stages_in_use(self, catalogue: Catalogue) -> list[str]:
        """Any may be, while a data set whose methods are tested on this one has not been checked."""
        if not self.catalogues.keys() >= set(self.run.trained_on(catalogue.dataset)):
            return list(catalogue.stages)
        visitors = [entrant.applied for each in self.run.transfers(catalogue.dataset) for entrant in each.entrants]
        return [
            stage.name
            for stage in (*catalogue.stages_in_use(), *catalogue.stages_behind(visitors))
            if stage.leaves_files
        ]

    def _in_use(self, adopted: set[str]) -> set[str]:
        """Less the downloads, the saved models and all that belongs to other data sets."""
        others = f"(?!({'|'.join(self.run.datasets)})/)[^/]+"
        spared = matcher([RELATIVE.model, RELATIVE.downloads + "/{page}", RELATIVE.inspection])
        of_others = matcher(["datasets/{dataset}/{page}", RELATIVE.study + "/{page}"], dataset=others)
        return {file for file in adopted if not spared.fullmatch(file) and not of_others.fullmatch(file)}

    def _delete(self, path: Path) -> None:
        delete_below(self.results, path.relative_to(self.results).as_posix())
