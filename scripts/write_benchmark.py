"""Entry point of the rule `benchmark_table`."""

from typing import Any

import pandas as pd

from cervibench.export import write_csv
from cervibench.job import job
from cervibench.store import read_frame

snakemake: Any

with job(snakemake) as (_, out):
    write_csv(out, pd.concat(map(read_frame, snakemake.input)))
