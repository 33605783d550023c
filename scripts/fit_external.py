"""Entry point of the rule `external`."""

from typing import Any

from cervibench.atomic import read_json
from cervibench.backbones.weights import read_weights
from cervibench.datasets.dataset import Dataset
from cervibench.datasets.overlap import Overlap
from cervibench.evaluate.family import run_entrants
from cervibench.evaluate.predictions import export_results, write_results
from cervibench.evaluate.resuming import resumable_fitter
from cervibench.job import job
from cervibench.models.memo import Memo

snakemake: Any

with job(snakemake) as claims:
    inputs, params = snakemake.input, snakemake.params
    training = Dataset(
        params.training_folder, inputs.training_samples, inputs.training_summary, inputs.training_features
    )
    testing = Dataset(params.folder, inputs.samples, inputs.summary, inputs.features)
    with resumable_fitter(
        [entrant.method for entrant in params.entrants],
        params.folder,
        claims,
        job=f"external/{training.name}/{snakemake.wildcards.family}",
        seed=params.seed,
        weights=read_weights(inputs.weights),
        memo=Memo(),
        inner_folds=params.inner_folds,
    ) as fitter:
        results = run_entrants(training, testing, params.entrants, read_json(inputs.overlap, Overlap), fitter)
        export_results(testing, results, claims)
        write_results(snakemake.output.predictions, results)
