"""Entry point of the rule `fetch`."""

from typing import Any

from cervibench.atomic import write_bytes
from cervibench.datasets.source import fingerprint
from cervibench.job import job

snakemake: Any

with job(snakemake) as claims:
    source = snakemake.params.source
    source.fetch(claims)
    write_bytes(snakemake.output.fingerprint, fingerprint(source.listing()).encode())
