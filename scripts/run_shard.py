"""Entry point of the rule `shard`."""

from pathlib import Path
from typing import Any

from cervibench.job import job
from cervibench.stages.runner import run_shard

snakemake: Any

with job(snakemake) as (settings, out):
    run_shard(Path(settings["root"]), settings["stage"], settings["shard"], out)
