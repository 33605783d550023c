"""Entry point of the rule `prediction_file`."""

from pathlib import Path
from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.predictions import export_stored
from cervibench.job import job

snakemake: Any

with job(snakemake) as (settings, out):
    export_stored(Dataset(settings["root"]), Path(snakemake.input[0]), *out.with_suffix("").parts[-3:])
