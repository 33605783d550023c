"""Entry point of the rule `reproduction`."""

from typing import Any

from cervibench.export import write_csv
from cervibench.job import job
from cervibench.studies.reproduction import reproduction

snakemake: Any

with job(snakemake) as (settings, out):
    write_csv(out, reproduction(settings).drop(columns="headline"))
