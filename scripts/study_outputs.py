"""Entry point of the rule `study`."""

from typing import Any

from cervibench.job import job
from cervibench.studies.findings import write_study

snakemake: Any

with job(snakemake) as (settings, out):
    write_study(snakemake.wildcards.study, settings, out)
