"""Entry point of the rule `compare`."""

from functools import partial
from typing import Any

from cervibench.atomic import read_json, write_json
from cervibench.datasets.dataset import Dataset
from cervibench.datasets.overlap import Overlap
from cervibench.evaluate.boards import boards_of
from cervibench.evaluate.occlusion import read_heat_maps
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
    overlaps = [read_json(file, Overlap) for file in inputs.overlaps]
    results = read_results([*inputs.fits, *inputs.external_fits])
    page = write_comparison(
        data,
        boards_of(data, params.methods, params.transfers, overlaps, results),
        writer,
        scores=read_frame(inputs.scores),
        subgroups=next(map(read_frame, inputs.subgroups), None),
        transfers=params.transfers,
        overlaps=overlaps,
        heat_maps=read_heat_maps(inputs.heat_maps),
    )
    write_json(snakemake.output.page, page)
