"""Entry point of the rule `contact_sheet`."""

from typing import Any

from cervibench.atomic import replacing
from cervibench.datasets.dataset import Dataset
from cervibench.figures.contact_sheet import contact_sheet
from cervibench.job import job

snakemake: Any

with job(snakemake):
    data = Dataset(snakemake.params.folder, snakemake.input.samples, snakemake.input.summary)
    with replacing(snakemake.output.figure) as partial:
        contact_sheet(data).savefig(partial, format="png", dpi=130)
