"""Entry point of the rule `compare`."""

from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.job import job
from cervibench.report.comparison import write_comparison

snakemake: Any

with job(snakemake) as (settings, out):
    write_comparison(Dataset(settings["root"]), settings, out)
