"""Entry point of the rule `clinical_table`."""

from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.datasets.inputs import encoded
from cervibench.job import job
from cervibench.tables import write_frame

snakemake: Any

with job(snakemake):
    data = Dataset(snakemake.params.folder, snakemake.input.samples, snakemake.input.summary)
    numbers = encoded(data.summary.clinical, data.samples)
    write_frame(snakemake.output.table, data.samples[["image"]].join(numbers))
