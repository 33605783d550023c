"""Each rule's inputs and its one dict of settings, which holds a digest of the code that the job runs."""

import json
import re
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from cervibench.datasets.sources import fingerprint
from cervibench.errors import InputError
from cervibench.plan import catalogue, stages
from cervibench.plan.checked import Checked, methods_digest
from cervibench.plan.code import code_digest, digest, file_state
from cervibench.plan.settings import Settings, check, in_use, source
from cervibench.plan.stages import pick

DATA = r"datasets/(?P<dataset>[^/]+)"
MADE_BY = {
    rf"{DATA}/cache/jobs/shards/(?P<stage>.+)/(?P<shard>.+)\.npz": "shard",
    rf"{DATA}/(?P<kind>features|preprocessed)/(?P<stage>.+)\.parquet": "table",
    rf"{DATA}/cache/jobs/folds\.npz": "folds",
    rf"{DATA}/cache/jobs/fits/(?P<family>.+)\.npz": "fit",
    rf"{DATA}/cache/jobs/as_published/(?P<study>.+)\.npz": "as_published",
    rf"{DATA}/cache/jobs/scores\.parquet": "score",
    rf"{DATA}/comparison": "compare",
    r"studies/(?P<study>.+)/(?P<dataset>.+)": "study",
}


class Job(NamedTuple):
    inputs: list[str]
    settings: Settings
    gpus: int = 0


def growing(amount: int) -> Callable[..., int]:
    """A resource that doubles with each retry."""
    return lambda wildcards, attempt: amount << attempt - 1


class Jobs:
    """A method per rule, which takes the rule's wildcards. `plan_file` gives a data set's plan, once it is checked."""

    def __init__(self, config: Settings, home: Path, plan_file: Callable[[str], str]) -> None:
        try:
            check(config, home / "config" / "schema.yaml")
            self._declared = stages.declare(config)
        except InputError as error:
            sys.exit(f"cervibench: {error}")
        self.config: Settings = json.loads(json.dumps(config))
        self.home, self.results, self.datasets = home, Path(config["results_dir"]).as_posix(), in_use(config)
        self.gpus = int(config["device"] == "cuda")
        self.shown = ["{name}.png", "{name}.csv"]
        self._plan_file, self._published = plan_file, str(home / "config" / "published.csv")
        self._load, self._fingerprint = cache(self._load_plan), cache(lambda name: fingerprint(source(config, name)))

    def checked(self, dataset: str) -> Checked:
        path = str(self._plan_file(dataset))
        return self._load(dataset, path, str(file_state(path)))

    def _load_plan(self, dataset: str, path: str, state: str) -> Checked:
        return Checked(self.config, dataset, self._root(dataset), json.loads(Path(path).read_bytes()))

    def _root(self, dataset: str) -> str:
        return f"{self.results}/datasets/{dataset}"

    def _job(self, script: str, inputs: Iterable[str], *loaded: str, **settings: Any) -> Job:
        """`loaded` names the modules that the script loads by name and not by an import."""
        files, code = list(inputs), code_digest(f"{self.home}/scripts/{script}.py", *loaded)
        return Job(files, settings | {"code": code, "upstream": digest(*map(self._lineage, files))})

    def _lineage(self, path: str) -> str:
        """A digest of the settings of the job that makes a file, and so of all the jobs before it.

        A job that fails loses its output and its record. Snakemake would then take the later files for current,
        unless their own settings had changed too.
        """
        for pattern, rule in MADE_BY.items():
            if match := re.fullmatch(pattern, path.removeprefix(f"{self.results}/")):
                known = self.checked(match["dataset"]).lineages
                if path not in known:
                    known[path] = digest(getattr(self, rule)(**match.groupdict()).settings)
                return known[path]
        return ""

    def _on(self, data: Checked, script: str, inputs: Iterable[str], *loaded: str, **settings: Any) -> Job:
        return self._job(script, inputs, *loaded, root=data.root, **settings)

    # Targets

    def stage_pattern(self, pretrained: bool) -> str:
        return "|".join(name for name, stage in self._declared.items() if bool(stage.backbone) == pretrained)

    def feature_tables(self, pretrained: bool) -> list[str]:
        tables = set()
        for data in map(self.checked, self.datasets):
            names = {catalogue.paper(study).FEATURE_SET for study in self.config["studies"]}
            names.update(self.config["features"], *(method["features"] for method in data.methods))
            tables |= {data.table(name) for name in names if bool(data.stage(name)["backbone"]) == pretrained}
        return sorted(tables)

    def study_folders(self, study: str, required: bool = False) -> list[str]:
        if study not in self.config["studies"]:
            raise InputError(f"the setting `studies` leaves out {study}")
        reasons = self._skipped(study)
        if required and all(reasons.values()):
            raise InputError(f"no data set in use supports {study}: {reasons}")
        return [f"{self.results}/studies/{study}/{dataset}" for dataset, reason in reasons.items() if not reason]

    def _skipped(self, study: str) -> dict[str, str]:
        return {name: catalogue.study_task(study, self.checked(name).plan)[1] for name in self.datasets}

    # Data

    def fetch(self, dataset: str) -> Job:
        where, config = source(self.config, dataset), self.config
        if where["kind"] == "phantoms":
            phantoms = config["phantoms"] | pick(config, "seed") | pick(where, "modality")
            return self._job("fetch", [], **where, phantoms=phantoms)
        archive = file_state(f"{config['local_data']}/smear2005.zip")
        return self._job(
            "fetch", [], **where, **pick(config, "local_data"), archive=archive, urls=config["sources"][dataset]
        )

    def weights(self, backbone: str) -> Job:
        return self._job("fetch_weights", [], model=self.config["backbones"][backbone])

    def samples(self, dataset: str) -> Job:
        where, config = source(self.config, dataset), self.config
        fetched = where["fetched"]
        return self._job(
            "check_samples",
            [f"{self.results}/sources/{dataset}.done"] if fetched else [],
            root=self._root(dataset),
            source=where,
            files=self.fetch(dataset).settings if fetched else self._fingerprint(dataset),
            longest_side=config["longest_side"][where["modality"]],
            folds=config["evaluation"]["folds"],
            reference=config["anfis"]["reference"],
            exclude_unreadable=config["exclude_unreadable"],
        )

    # Stages

    def shard(self, dataset: str, stage: str, shard: str) -> Job:
        data, index = self.checked(dataset), int(shard.partition("-")[0])
        spec = data.stage(stage)
        inputs = [data.shards(need["name"])[index] for need in spec["needs"]] + self._weights(spec["backbone"])
        content = pick(data.plan["shards"][index], "pixels", *(["annotation"] if spec["annotation"] else []))
        return self._on(data, "run_shard", inputs, stage=spec, shard=index, content=content)

    def _weights(self, backbone: str | None) -> list[str]:
        return [f"{self.results}/sources/{backbone}.revision"] if backbone else []

    def table(self, dataset: str, kind: str, stage: str) -> Job:
        return self._job("gather_table", self.checked(dataset).shards(stage))

    def image_file(self, dataset: str, kind: str, step: str, image: str, suffix: str) -> Job:
        data = self.checked(dataset)
        name = next((name for name, stage in data.stages.items() if step in stage.pictures), step)
        return self._on(data, "run_image", data.shards(name), stage=data.stage(name))

    # Fitting

    def folds(self, dataset: str) -> Job:
        data = self.checked(dataset)
        folds = pick(self.config["evaluation"], "folds", "repeats", "comparison_repeats") | pick(self.config, "seed")
        return self._on(data, "draw_folds", data.samples, folds=folds)

    def fit(self, dataset: str, family: str) -> Job:
        data = self.checked(dataset)
        methods = [method for method in data.methods if method["family"] == family]
        return self._fitting(data, "fit_family", methods, [data.folds], methods=methods)

    def _fitting(self, data: Checked, script: str, fitted: list[Settings], more: list[str], **settings: Any) -> Job:
        tuned = any(method["family"].startswith("superposition_") for method in fitted)
        inputs = data.inputs(fitted) + more + self._weights("resnet50" if tuned else None)
        job = self._on(data, script, inputs, seed=self.config["seed"], models=methods_digest(fitted), **settings)
        return job._replace(gpus=self.gpus if tuned else 0)

    def prediction_file(self, dataset: str, task: str, protocol: str, method: str) -> Job:
        data = self.checked(dataset)
        published = protocol == "as_published"
        inputs = [self._runs(data, method.partition("_")[0])] if published else data.fits([data.method(method, task)])
        return self._on(data, "export_predictions", inputs)

    def model(self, dataset: str, task: str, method: str) -> Job:
        data = self.checked(dataset)
        declared = data.method(method, task)
        if "class" not in declared["estimator"]:
            raise InputError(f"{method} is a file of predictions, and cannot be fitted")
        specs = [data.stage(name) for name in (*declared["features"], *declared["stages"])]
        side = self.config["longest_side"][data.plan["modality"]]
        return self._fitting(
            data, "save_model", [declared], [], task=task, method=declared, stages=specs, longest_side=side
        )

    # Studies

    def _runs(self, data: Checked, study: str) -> str:
        return f"{data.root}/cache/jobs/as_published/{study}.npz"

    def _setup(self, data: Checked, study: str, methods: list[Settings]) -> Settings:
        task, reason = catalogue.study_task(study, data.plan)
        if reason:
            raise InputError(f"{data.name} does not support {study}: {reason}")
        named = {method["name"]: method for method in methods}
        return {"task": task, "methods": named, "settings": self.config[study], "seed": self.config["seed"]}

    def as_published(self, dataset: str, study: str) -> Job:
        data = self.checked(dataset)
        methods = [method for method in data.methods_of(study) if not method["segments"]]
        inputs = [*data.fits(methods), data.folds] if study == "superposition" else data.inputs(methods)
        setup, protocol = self._setup(data, study, methods), f"cervibench.studies.{study}.protocol"
        return self._on(data, "run_as_published", inputs, protocol, setup=setup, models=methods_digest(methods))

    def study(self, dataset: str, study: str) -> Job:
        data = self.checked(dataset)
        methods = data.methods_of(study) + [method for method in data.methods if method["role"] == "control"]
        tables = map(data.table, catalogue.paper(study).STAGES)
        inputs = [*data.samples, *data.fits(methods), *tables, data.folds, self._runs(data, study), self._published]
        settings = self._reading() | {"setup": self._setup(data, study, methods), "published": self._published}
        return self._on(data, "study_outputs", inputs, f"cervibench.studies.{study}.outputs", **settings)

    def _reading(self) -> Settings:
        return pick(self.config["evaluation"], "resamples") | pick(self.config, "seed", "anonymous_report")

    def reproduction(self) -> Job:
        studies = self.config["studies"]
        folders = [folder for study in studies for folder in self.study_folders(study)]
        settings = {"folders": folders, "skipped": {study: self._skipped(study) for study in studies}}
        return self._job("write_reproduction", [*folders, self._published], published=self._published, **settings)

    def audit(self) -> Job:
        return self._job("write_audit", [self._published])

    # Benchmark and report

    def _judging(self, dataset: str, script: str, more: Iterable[str], **settings: Any) -> Job:
        data = self.checked(dataset)
        methods = data.methods
        return self._on(
            data, script, [*data.samples, data.folds, *data.fits(methods), *more], methods=methods, **settings
        )

    def score(self, dataset: str) -> Job:
        return self._judging(dataset, "score_dataset", [], **pick(self._reading(), "resamples", "seed"))

    def compare(self, dataset: str) -> Job:
        return self._judging(dataset, "compare_methods", [self.checked(dataset).scores], **self._reading())

    def benchmark(self) -> Job:
        return self._job("write_benchmark", [self.checked(dataset).scores for dataset in self.datasets])

    def inspect(self, dataset: str, image: str) -> Job:
        data = self.checked(dataset)
        names = [name for study in self.config["studies"] for name in catalogue.paper(study).STAGES]
        shards = [shard for name in names for shard in data.shards(name)]
        return self._judging(dataset, "inspect_image", shards, stages=[data.stage(name) for name in names])

    def report(self) -> Job:
        reproduction, roots = self.reproduction(), [self._root(dataset) for dataset in self.datasets]
        texts = [*self.home.glob("docs/studies/*.md"), *Path(__file__).parents[1].glob("report/templates/*")]
        inputs = [*reproduction.inputs, *(f"{root}/comparison" for root in roots), *sorted(map(str, texts))]
        inputs += [f"{self.results}/{name}.csv" for name in ("reproduction", "benchmark", "audit")]
        settings = {
            "reproduction": reproduction.settings,
            "roots": roots,
            "config": self.config,
            "home": str(self.home),
        }
        return self._job("write_report", inputs, **settings)
