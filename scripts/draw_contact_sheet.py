"""Entry point of the rule `contact_sheet`."""

from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.figures.contact_sheet import contact_sheet
from cervibench.figures.saving import save_figure
from cervibench.job import job

snakemake: Any

with job(snakemake):
    data = Dataset(snakemake.params.folder, snakemake.input.samples, snakemake.input.summary)
    save_figure(contact_sheet(data), [snakemake.output.figure], dpi=130)
