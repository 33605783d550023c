"""Entry point of the rule `model`."""

from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.job import job
from cervibench.saved.training import train_and_save

snakemake: Any

with job(snakemake) as (settings, out):
    train_and_save(Dataset(settings["root"]), settings, out)
