"""Entry point of the rule `image_file`."""

from pathlib import Path
from typing import Any

from cervibench.job import job
from cervibench.stages.runner import run_one

snakemake: Any

with job(snakemake) as (settings, _):
    run_one(Path(settings["root"]), settings["stage"], snakemake.wildcards.image)
