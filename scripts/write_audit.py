"""Entry point of the rule `audit`."""

from typing import Any

from cervibench.export import write_csv
from cervibench.job import job
from cervibench.studies.audit import audit
from cervibench.tables import write_frame

snakemake: Any

with job(snakemake):
    table = audit(snakemake.input.published, snakemake.params.auditors)
    write_frame(snakemake.output.table, table)
    write_csv(snakemake.output.csv, table)
