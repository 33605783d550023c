"""Entry point of the rule `fit`."""

from typing import Any

from cervibench.backbones.weights import read_weights
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.family import run_methods
from cervibench.evaluate.predictions import export_results, write_results
from cervibench.evaluate.resuming import resumable_fitter
from cervibench.job import job
from cervibench.models.memo import Memo
from cervibench.store import read_arrays

snakemake: Any

with job(snakemake) as claims:
    inputs, params = snakemake.input, snakemake.params
    data = Dataset(params.folder, inputs.samples, inputs.summary, inputs.features)
    with resumable_fitter(
        params.methods,
        params.folder,
        claims,
        job=snakemake.wildcards.family,
        seed=params.seed,
        weights=read_weights(inputs.weights),
        memo=Memo(),
        inner_folds=params.inner_folds,
    ) as fitter:
        results = run_methods(data, params.methods, read_arrays(inputs.folds), fitter)
        export_results(data, results, claims)
        write_results(snakemake.output.predictions, results)
