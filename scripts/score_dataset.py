"""Entry point of the rules `score` and `score_subgroups`."""

from typing import Any

from cervibench.atomic import read_json
from cervibench.datasets.dataset import Dataset
from cervibench.datasets.overlap import Overlap
from cervibench.evaluate.boards import boards_of
from cervibench.evaluate.predictions import read_results
from cervibench.evaluate.scoring import score_dataset
from cervibench.evaluate.subgroups import score_subgroups
from cervibench.job import job
from cervibench.tables import write_frame

snakemake: Any

with job(snakemake):
    inputs, params = snakemake.input, snakemake.params
    data = Dataset(params.folder, inputs.samples, inputs.summary)
    overlaps = [read_json(file, Overlap) for file in inputs.overlaps]
    results = read_results([*inputs.fits, *inputs.external_fits])
    boards = boards_of(data, params.methods, params.transfers, overlaps, results)
    score = score_subgroups if params.by_subgroup else score_dataset
    scores = score(data, boards, resamples=params.resamples, seed=params.seed)
    write_frame(snakemake.output.scores, scores)
