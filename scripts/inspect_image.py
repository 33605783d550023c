"""Entry point of the rule `inspect`."""

from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.job import job
from cervibench.report.inspection import inspect

snakemake: Any

with job(snakemake) as (settings, out):
    inspect(Dataset(settings["root"]), snakemake.wildcards.image, settings, out)
