"""Entry point of the rule `overlap`."""

from typing import Any

from cervibench.atomic import write_json, write_lines
from cervibench.datasets.dataset import Dataset
from cervibench.datasets.overlap import find_overlap
from cervibench.evaluate.protocols import export_external
from cervibench.job import job

snakemake: Any

with job(snakemake) as claims:
    inputs, params = snakemake.input, snakemake.params
    training = Dataset(params.training_folder, inputs.training_samples, inputs.training_summary)
    testing = Dataset(params.folder, inputs.samples, inputs.summary)
    overlap = find_overlap(training, testing, params.same_patients)
    export_external(testing, params.tasks, overlap, [*params.marks, *overlap.marks], claims)
    write_lines(snakemake.output.account, overlap.account(testing.name))
    write_json(snakemake.output.overlap, overlap)
