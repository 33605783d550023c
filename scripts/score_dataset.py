"""Entry point of the rule `score`."""

from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.predictions import read_results
from cervibench.evaluate.scoring import score_dataset
from cervibench.job import job
from cervibench.tables import write_frame

snakemake: Any

with job(snakemake):
    inputs, params = snakemake.input, snakemake.params
    data = Dataset(params.folder, inputs.samples, inputs.summary)
    scores = score_dataset(
        data, params.methods, read_results(inputs.fits), resamples=params.resamples, seed=params.seed
    )
    write_frame(snakemake.output.scores, scores)
