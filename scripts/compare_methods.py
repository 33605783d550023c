"""Entry point of the rule `compare`."""

from functools import partial
from typing import Any

from cervibench.atomic import write_json
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.occlusion import read_heat_maps
from cervibench.figures.page import PageWriter
from cervibench.job import job
from cervibench.report.comparison import write_comparison
from cervibench.report.evidence import read_evidence
from cervibench.report.names import Names

snakemake: Any

with job(snakemake) as claims:
    inputs, params = snakemake.input, snakemake.params
    data = Dataset(params.folder, inputs.samples, inputs.summary)
    evidence = read_evidence(
        data,
        Names(params.descriptions),
        params.methods,
        params.transfers,
        fits=[*inputs.fits, *inputs.external_fits],
        overlaps=inputs.overlaps,
        scores=inputs.scores,
        subgroups=inputs.subgroups,
        resamples=params.resamples,
        seed=params.seed,
    )
    file = partial(data.folder.file, data.folder.paths.comparison_file)
    writer = PageWriter(file, claims, data.summary.marks, params.anonymous)
    write_json(snakemake.output.page, write_comparison(evidence, writer, read_heat_maps(inputs.heat_maps)))
