"""Entry point of the rules `as_published` and `reading`."""

from typing import Any

from cervibench.backbones.weights import read_weights
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.predictions import export_results, read_results, write_results
from cervibench.evaluate.resuming import resumable_fitter
from cervibench.job import job
from cervibench.loading import load
from cervibench.store import read_arrays, write_arrays
from cervibench.studies.published_run import Setup
from cervibench.tables import write_frame

snakemake: Any

with job(snakemake) as claims:
    inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params
    data = Dataset(params.folder, inputs.samples, inputs.summary, inputs.features)
    with resumable_fitter(
        params.methods,
        params.folder,
        claims,
        job="/".join(snakemake.wildcards),
        seed=params.seed,
        weights=read_weights(inputs.weights),
    ) as fitter:
        setup = Setup(
            data=data,
            task=params.task,
            methods={method.name: method for method in params.methods},
            settings=params.settings,
            fitter=fitter,
            folds=read_arrays(inputs.folds),
            fits=read_results(inputs.fits),
            for_figures="reading" not in dict(snakemake.wildcards),
        )
        run = load(params.protocol.name)(setup)

    write_frame(outputs.measured, run.table())
    if setup.for_figures:
        export_results(data, run.results(params.task), claims)
        write_results(outputs.predictions, run.results(params.task))
        write_arrays(outputs.curves, run.curves)
