"""Entry point of the rule `draw_picture`."""

from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.job import job
from cervibench.stages.drawing import Pictures
from cervibench.store import write_picture

snakemake: Any

with job(snakemake):
    inputs, params, wildcards = snakemake.input, snakemake.params, snakemake.wildcards
    data = Dataset(params.folder, inputs.samples, inputs.summary)
    pictures = Pictures(data.folder, params.stages, data.facts(wildcards.image))
    write_picture(snakemake.output.picture, pictures(wildcards.step))
