"""Entry point of the rule `weights`."""

from dataclasses import replace
from typing import Any

from cervibench.atomic import write_json
from cervibench.backbones.weights import fetch, with_own_normalisation
from cervibench.job import job

snakemake: Any

with job(snakemake):
    weights = fetch(snakemake.params.weights)
    if snakemake.params.own_normalisation:
        weights = with_own_normalisation(weights)
    write_json(snakemake.output.weights, replace(weights, **snakemake.params.given_normalisation))
