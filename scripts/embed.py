"""Entry point of the rule `embed`."""

from typing import Any

from cervibench.atomic import read_json
from cervibench.backbones.frozen import FrozenNetwork
from cervibench.code_version import code_version
from cervibench.digest import digest
from cervibench.job import job
from cervibench.specs import Weights
from cervibench.stages.shard import run_shard

snakemake: Any

with job(snakemake) as claims:
    inputs, params = snakemake.input, snakemake.params
    network = FrozenNetwork(read_json(inputs.weights, Weights), params.device)
    weights = network.weights
    code = code_version(FrozenNetwork.__module__)
    key = digest(weights.checksum, weights.mean, weights.std, weights.precision, params.device, code)
    run_shard(
        params.stage,
        params.shard,
        params.folder,
        claims,
        samples=inputs.samples,
        earlier=params.earlier,
        earlier_shards=inputs.earlier_stages,
        out=snakemake.output.part,
        network=network,
        network_key=key,
    )
