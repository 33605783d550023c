"""Entry point of the rule `fetch`."""

from pathlib import Path
from typing import Any

from cervibench.datasets import download, phantoms
from cervibench.job import job

snakemake: Any

with job(snakemake) as (settings, _):
    root = Path(settings["root"])
    if settings["kind"] == "herlev":
        download.fetch_herlev(root, settings["local_data"], settings["urls"])
    elif settings["kind"] == "annocerv":
        download.fetch_annocerv(root, **settings["urls"])
    else:
        phantoms.generate(root, **settings["phantoms"])
