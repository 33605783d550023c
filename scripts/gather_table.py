"""Entry point of the rule `table`."""

from typing import Any

from cervibench.job import job
from cervibench.stages.table import gather

snakemake: Any

with job(snakemake) as (_, out):
    gather(snakemake.input, out)
