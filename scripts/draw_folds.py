"""Entry point of the rule `folds`."""

from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.folds import write_folds
from cervibench.job import job

snakemake: Any

with job(snakemake) as (settings, out):
    write_folds(Dataset(settings["root"]), out, **settings["folds"])
