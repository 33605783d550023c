"""Entry point of the rule `reproduction`."""

from typing import Any

from cervibench.export import write_csv
from cervibench.job import job
from cervibench.studies.published import all_readings, reproduction
from cervibench.tables import write_frame

snakemake: Any

with job(snakemake):
    table = reproduction(snakemake.input.published, snakemake.input.findings, snakemake.params.coverage)
    write_frame(snakemake.output.table, table)
    write_csv(snakemake.output.csv, table.drop(columns="headline"))
    write_csv(snakemake.output.readings, all_readings(snakemake.input.readings))
