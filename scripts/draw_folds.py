"""Entry point of the rule `folds`."""

from typing import Any

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.protocols import draw_folds, export_folds, refuse_without_classes
from cervibench.job import job
from cervibench.store import write_arrays

snakemake: Any

with job(snakemake) as claims:
    inputs, params = snakemake.input, snakemake.params
    data = Dataset(params.folder, inputs.samples, inputs.summary)
    if not params.may_lack_classes:
        refuse_without_classes(data)
    folds = draw_folds(
        data, folds=params.folds, repeats=params.repeats, comparison_repeats=params.comparison_repeats, seed=params.seed
    )
    export_folds(data, folds, claims)
    write_arrays(snakemake.output.folds, folds)
