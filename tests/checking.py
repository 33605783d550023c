"""Running a data set's jobs without Snakemake."""

import pandas as pd

from cervibench.atomic import write_json
from cervibench.claims import Claims
from cervibench.datasets import check as checking
from cervibench.datasets.dataset import Dataset
from cervibench.datasets.registry import own_source
from cervibench.paths import DatasetFolder, Paths
from cervibench.settings import OwnData
from cervibench.tables import write_frame


def own(kind, location, modality="colposcopy", positive=None, **settings):
    positive = tuple(positive) if positive else None
    return own_source(OwnData(**{kind: str(location)}, modality=modality, positive=positive, **settings))


def fetched(source):
    source.fetch(Claims(source.folder, source.folder.with_suffix(".json")))
    return source


def check(results, source, exclude_unreadable=False, folds=2, longest_side=640):
    folder = DatasetFolder(Paths(results), "mine")
    options = {"longest_side": longest_side, "folds": folds, "exclude_unreadable": exclude_unreadable}
    claims = Claims(results, results / "claims.json")
    samples = checking.check(source, folder, claims, templates=(), threads=2, **options)
    write_frame(folder.file(folder.paths.samples), pd.concat([samples.table, samples.further], axis=1))
    write_json(folder.file(folder.paths.summary), samples.summary)
    return opened(results, "mine")


def opened(results, name):
    folder = DatasetFolder(Paths(results), name)
    tables = results.glob(f"datasets/{name}/features/*.parquet")
    return Dataset(folder, folder.file(folder.paths.samples), folder.file(folder.paths.summary), tables)


def samples_of(data, task):
    return data.samples_of(data.summary.task(task))
