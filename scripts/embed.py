"""Entry point of the rule `embed`."""

from typing import Any

from cervibench.atomic import read_json
from cervibench.backbones.network import FrozenNetwork
from cervibench.code_version import code_version
from cervibench.digest import digest
from cervibench.job import job
from cervibench.specs import Weights
from cervibench.stages.shard import Embedder, run_shard

snakemake: Any

with job(snakemake) as claims:
    inputs, params = snakemake.input, snakemake.params
    network = FrozenNetwork(read_json(inputs.weights, Weights), params.device)
    weights = network.weights
    key = digest(weights.checksum, weights.mean, weights.std, params.device, code_version(FrozenNetwork.__module__))
    run_shard(
        params.stage,
        params.shard,
        params.folder,
        claims,
        samples=inputs.samples,
        earlier_stages=inputs.earlier_stages,
        out=snakemake.output.part,
        embedder=Embedder(network.embed, key),
    )
