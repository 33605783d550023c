"""Entry point of the rule `fit_learning_curve`."""

from typing import Any

from cervibench.atomic import write_json
from cervibench.backbones.weights import read_weights
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.learning_curve import learning_curves
from cervibench.evaluate.resuming import resumable_fitter
from cervibench.job import job
from cervibench.models.memo import Memo
from cervibench.report.learning_curve import write_learning_curves
from cervibench.report.names import Names
from cervibench.specs import LEAK_FREE
from cervibench.store import read_arrays

snakemake: Any

with job(snakemake) as claims:
    inputs, params = snakemake.input, snakemake.params
    data = Dataset(params.folder, inputs.samples, inputs.summary, inputs.features)
    weights, folds = read_weights(inputs.weights), read_arrays(inputs.folds)[LEAK_FREE]
    with resumable_fitter(
        params.methods, params.folder, claims, job="learning_curve", seed=params.seed, weights=weights, memo=Memo()
    ) as fitter:
        curves = learning_curves(data, params.methods, folds, fitter, shares=params.shares, resamples=params.resamples)
    page = write_learning_curves(data, curves, params.methods, Names({data.name: params.description}), claims)
    write_json(snakemake.output.page, page)
