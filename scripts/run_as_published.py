"""Entry point of the rule `as_published`."""

from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.job import job
from cervibench.studies.published_run import Setup, run_protocol

snakemake: Any

with job(snakemake) as (settings, out):
    run_protocol(snakemake.wildcards.study, Setup(Dataset(settings["root"]), **settings["setup"]), out)
