"""Entry point of the rule `compare`."""

from functools import partial
from typing import Any

from cervibench.atomic import write_json
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.predictions import read_results
from cervibench.figures.page import PageWriter
from cervibench.job import job
from cervibench.report.comparison import write_comparison
from cervibench.tables import read_frame

snakemake: Any

with job(snakemake) as claims:
    inputs, params = snakemake.input, snakemake.params
    data = Dataset(params.folder, inputs.samples, inputs.summary)
    file = partial(data.folder.file, data.folder.paths.comparison_file)
    writer = PageWriter(file, claims, data.summary.marks, params.anonymous)
    page = write_comparison(data, params.methods, read_results(inputs.fits), read_frame(inputs.scores), writer)
    write_json(snakemake.output.page, page)
