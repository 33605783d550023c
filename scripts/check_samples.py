"""Entry point of the rule `samples`."""

from pathlib import Path
from typing import Any

from cervibench.datasets.samples import build
from cervibench.job import job

snakemake: Any

with job(snakemake) as (settings, _):
    build(Path(settings["root"]), settings, snakemake.threads)
