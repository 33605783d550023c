"""Entry point of the rule `as_published`."""

from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.fitting import Fitter
from cervibench.evaluate.predictions import export_results, read_results, write_results
from cervibench.job import job
from cervibench.studies.published_run import Setup, run_protocol

snakemake: Any

with job(snakemake) as claims:
    inputs, params = snakemake.input, snakemake.params
    setup = Setup(
        data=Dataset(params.folder, inputs.samples, inputs.summary, inputs.features),
        task=params.task,
        methods={method.name: method for method in params.methods},
        settings=params.settings,
        fitter=Fitter(params.seed),
        fits=read_results(inputs.fits),
    )
    results = run_protocol(params.protocol, setup)
    export_results(setup.data, results, claims)
    write_results(snakemake.output.predictions, results)
