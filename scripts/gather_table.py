"""Entry point of the rules `feature_table` and `measurement_table`."""

from typing import Any

from cervibench.job import job
from cervibench.store import read_arrays
from cervibench.tables import write_values

snakemake: Any

with job(snakemake):
    shards = [snakemake.input.first_shard, *snakemake.input.other_shards]
    write_values(snakemake.output.table, map(read_arrays, shards))
