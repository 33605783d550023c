"""Every file of a results folder, as a pattern that serves both Snakemake and `str.format`."""

from dataclasses import dataclass
from pathlib import Path

from cervibench.specs import CLINICAL, Stage

RECORDS = ".cervibench"
# What a run leaves even without its records, as release 0.1.0 does.
SIGNS_OF_A_RUN = ("logs/samples/*.log", "logs/fetch/*.log", "datasets/*/preprocessed/original")


class Paths:
    def __init__(self, results: str | Path) -> None:
        self.results = Path(results)
        top = "" if self.results == Path() else f"{self.results.as_posix()}/".replace("{", "{{").replace("}", "}}")
        data = top + "datasets/{dataset}"
        self.logs = top + "logs"

        # fetch
        self.downloads = top + "sources/{dataset}"
        self.fetched = top + "sources/{dataset}.done"
        self.weights = top + "sources/{backbone}.json"

        # samples
        self.sheet = data + "/samples.csv"
        self.samples = data + "/cache/samples.parquet"
        self.summary = data + "/cache/summary.json"
        self.account = data + "/check.txt"
        self.overlap_account = data + "/check_external_{train}.txt"
        self.contact_sheet = data + "/contact_sheet.png"

        # preprocess and features
        self.picture = data + "/preprocessed/{step}/{image}.png"
        self.picture_values = data + "/cache/{stage}/{image}.npz"
        self.features = data + "/features/{stage}/{image}.npz"
        self.shard = data + "/cache/jobs/shards/{stage}/{shard}.npz"
        self.measurement_table = data + "/preprocessed/{stage}.parquet"
        self.feature_table = data + "/features/{stage}.parquet"
        self.clinical_table = data + f"/features/{CLINICAL}.parquet"

        # fit and predict
        self.folds = data + "/cache/jobs/folds.npz"
        self.exported_folds = data + "/folds/{task}/{protocol}.csv"
        self.fit = data + "/cache/jobs/fits/{family}.npz"
        self.overlap = data + "/cache/jobs/external/{train}/overlap.json"
        self.external_fit = data + "/cache/jobs/external/{train}/{family}.npz"
        self.as_published = data + "/cache/jobs/as_published/{study}.npz"
        self.measured = data + "/cache/jobs/as_published/{study}.parquet"
        self.curves = data + "/cache/jobs/as_published/{study}.curves.npz"
        self.measured_reading = data + "/cache/jobs/readings/{study}/{reading}.parquet"
        self.predictions = data + "/predictions/{task}/{protocol}/{method}.csv"
        self.note = data + "/predictions/{task}/{protocol}/NOTE.txt"
        self.notes = data + "/cache/jobs/notes.txt"
        self.checkpoint = data + "/cache/jobs/checkpoints/{key}.npz"
        self.model = data + "/models/{task}/{method}.cervibench"

        # score and statistics
        self.scores = data + "/cache/jobs/scores.parquet"
        self.subgroup_scores = data + "/cache/jobs/subgroups.parquet"
        self.learning_curve = data + "/learning_curve.{format}"
        self.learning_curve_page = data + "/cache/jobs/learning_curve.json"
        self.comparison = data + "/comparison"
        self.comparison_file = self.comparison + "/{name}.{format}"
        self.comparison_page = data + "/cache/jobs/comparison.json"
        self.study = top + "studies/{study}/{dataset}"
        self.study_file = self.study + "/{name}.{format}"
        self.study_page = data + "/cache/jobs/studies/{study}.json"
        self.findings = data + "/cache/jobs/studies/{study}.parquet"
        self.study_readings = data + "/cache/jobs/studies/{study}.readings.parquet"
        self.readings = top + "readings.csv"
        self.benchmark = top + "benchmark.csv"
        self.subgroups = top + "subgroups.csv"
        self.reproduction = top + "reproduction.csv"
        self.reproduction_table = top + "cache/reproduction.parquet"
        self.audit = top + "audit.csv"
        self.audit_table = top + "cache/audit.parquet"

        # report
        self.report = top + "report/index.html"
        self.report_file = top + "report/pages/{page}.{format}"
        self.heat_maps = data + "/cache/jobs/explain/{method}.npz"
        self.heat_map = data + "/explain/{task}/{method}/{image}.png"
        self.inspection = data + "/inspect/{image}.png"

        # manuscript
        self.manuscript = top + "cache/manuscript.json"
        self.manuscript_document = top + "manuscript/{document}"
        self.manuscript_figure = top + "manuscript/figures/{name}.{format}"

    def table(self, stage: Stage) -> str:
        return self.measurement_table if stage.pictures else self.feature_table

    def patterns(self) -> list[str]:
        """Those of the files, without the logs and the downloads."""
        folders = (self.results, self.logs, self.downloads, self.comparison, self.study)
        return [pattern for pattern in vars(self).values() if pattern not in folders]

    def log(self, job: str) -> str:
        return f"{self.logs}/{job}.log"

    def job_name(self, log: str) -> str:
        """A job goes by the name of its log, such as fit/D/controls."""
        return Path(log).relative_to(self.logs.format()).as_posix().removesuffix(".log")


# The names that a run writes into its results folder.
TOP_LEVEL = ("logs", *dict.fromkeys(pattern.partition("/")[0] for pattern in Paths(".").patterns()))


@dataclass(frozen=True)
class DatasetFolder:
    """Where a job finds the files that are too many for its rule to name: those of each image, task and method."""

    paths: Paths
    name: str

    def file(self, pattern: str, **wildcards: object) -> Path:
        return Path(pattern.format(dataset=self.name, **wildcards))

    def picture(self, step: str, image: str) -> Path:
        return self.file(self.paths.picture, step=step, image=image)

    def features(self, stage: str, image: str) -> Path:
        return self.file(self.paths.features, stage=stage, image=image)

    def picture_values(self, stage: str, image: str) -> Path:
        return self.file(self.paths.picture_values, stage=stage, image=image)


def record_file(results: Path, job: str) -> Path:
    return results / RECORDS / "jobs" / f"{job}.json"


def claims_file(results: Path, job: str) -> Path:
    return results / RECORDS / "files" / f"{job}.json"


def adopted_file(results: Path) -> Path:
    return results / RECORDS / "adopted.json"


def manuscript_record(results: Path) -> Path:
    return results / RECORDS / "manuscript.json"


def has_been_run_in(folder: Path) -> bool:
    return (folder / RECORDS).is_dir() or any(any(folder.glob(sign)) for sign in SIGNS_OF_A_RUN)
