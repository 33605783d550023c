"""Entry point of the rule `preprocess` and of those that share its body."""

from typing import Any

from cervibench.job import job
from cervibench.stages.shard import run_shard

snakemake: Any

with job(snakemake) as claims:
    inputs, params = snakemake.input, snakemake.params
    run_shard(
        params.stage,
        params.shard,
        params.folder,
        claims,
        samples=inputs.samples,
        earlier=params.earlier,
        earlier_shards=inputs.earlier_stages,
        out=snakemake.output.part,
    )
