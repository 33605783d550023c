"""Entry point of the rule `score`."""

from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.scoring import score_dataset
from cervibench.job import job

snakemake: Any

with job(snakemake) as (settings, out):
    score_dataset(Dataset(settings["root"]), settings["methods"], settings["resamples"], settings["seed"], out)
