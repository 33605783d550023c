"""Entry point of the rule `model`."""

from typing import Any

from cervibench.backbones.weights import read_weights
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.resuming import resumable_fitter
from cervibench.job import job
from cervibench.saved.archive import write_model
from cervibench.saved.training import train

snakemake: Any

with job(snakemake) as claims:
    inputs, params = snakemake.input, snakemake.params
    data = Dataset(params.folder, inputs.samples, inputs.summary, inputs.features)
    task = data.summary.task(snakemake.wildcards.task)
    with resumable_fitter(
        [params.method],
        params.folder,
        claims,
        job=f"{task.name}/{params.method.name}",
        seed=params.seed,
        weights=read_weights(inputs.start_weights),
        inner_folds=params.inner_folds,
    ) as fitter:
        weights = read_weights(inputs.stage_weights)
        saved = train(
            data, task, params.method, fitter, stages=params.stages, weights=weights, longest_side=params.longest_side
        )
        write_model(snakemake.output.model, saved)
