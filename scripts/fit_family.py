"""Entry point of the rule `fit`."""

from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.fitting import fit_family
from cervibench.job import job

snakemake: Any

with job(snakemake) as (settings, out):
    fit_family(Dataset(settings["root"]), settings["methods"], settings["seed"], out)
