"""Entry point of the rule `inspect`."""

from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.predictions import read_results
from cervibench.figures.saving import save_figure
from cervibench.job import job
from cervibench.report.inspection import inspect

snakemake: Any

with job(snakemake):
    inputs, params = snakemake.input, snakemake.params
    data = Dataset(params.folder, inputs.samples, inputs.summary)
    figure = inspect(data, snakemake.wildcards.image, params.stages, params.methods, read_results(inputs.fits))
    save_figure(figure, [snakemake.output.figure], dpi=110)
