"""Entry point of the rule `samples`."""

from typing import Any

from cervibench.atomic import write_bytes, write_json
from cervibench.datasets.check import check
from cervibench.export import write_csv
from cervibench.job import job
from cervibench.tables import write_frame

snakemake: Any

with job(snakemake) as claims:
    params = snakemake.params
    samples = check(
        params.source,
        params.folder,
        claims,
        longest_side=params.longest_side,
        folds=params.folds,
        templates=params.templates,
        exclude_unreadable=params.exclude_unreadable,
        threads=snakemake.threads,
    )
    write_frame(snakemake.output.table, samples.for_jobs())
    write_json(snakemake.output.summary, samples.summary)
    write_csv(snakemake.output.sheet, samples.for_people())
    write_bytes(snakemake.output.account, samples.account.encode(errors="backslashreplace"))
