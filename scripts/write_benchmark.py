"""Entry point of the rules `benchmark_table` and `subgroup_table`."""

from typing import Any

import pandas as pd

from cervibench.export import write_csv
from cervibench.job import job
from cervibench.tables import read_frame

snakemake: Any

with job(snakemake):
    write_csv(snakemake.output.csv, pd.concat(map(read_frame, snakemake.input.scores)))
