"""Entry point of the rule `pages`."""

from typing import Any

from cervibench.job import job
from cervibench.report.pages import write_report

snakemake: Any

with job(snakemake) as (settings, out):
    write_report(settings, out.parent)
