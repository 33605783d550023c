"""Entry point of the rule `weights`."""

from typing import Any

from cervibench.job import job
from cervibench.models.weights import weights_folder

snakemake: Any

with job(snakemake) as (settings, out):
    out.write_text(f"{settings['model']} at {weights_folder(settings['model']).name}\n")
