"""Entry point of the rule `audit`."""

from typing import Any

from cervibench.export import write_csv
from cervibench.job import job
from cervibench.studies.audit import audit

snakemake: Any

with job(snakemake) as (_, out):
    write_csv(out, audit(snakemake.input[0]))
