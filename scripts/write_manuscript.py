"""Entry point of the rule `manuscript`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cervibench.atomic import read_json, write_json
from cervibench.backbones.weights import read_weights
from cervibench.datasets.dataset import Dataset
from cervibench.job import job
from cervibench.paths import DatasetFolder
from cervibench.report import provenance
from cervibench.report.contents import StudyPage
from cervibench.report.evidence import Evidence, read_evidence
from cervibench.report.held_up import headlines
from cervibench.report.manuscript.assembly import Manuscript
from cervibench.report.manuscript.methods_text import RunFacts
from cervibench.report.names import Names
from cervibench.tables import read_frame

snakemake: Any
inputs, params = snakemake.input, snakemake.params


def evidence_on(dataset: str) -> Evidence:
    folder = DatasetFolder(params.paths, dataset)

    def own(files: Iterable[str]) -> list[str]:
        return [file for file in files if Path(file).is_relative_to(folder.file(folder.paths.sheet).parent)]

    return read_evidence(
        Dataset(folder, *own(inputs.samples), *own(inputs.summaries)),
        Names(params.descriptions, dict(params.chosen), params.names),
        params.methods[dataset],
        params.transfers[dataset],
        fits=own([*inputs.fits, *inputs.external_fits]),
        overlaps=own(inputs.overlaps),
        scores=own(inputs.scores)[0],
        subgroups=own(inputs.subgroups),
        resamples=params.evaluation.resamples,
        seed=params.seed,
    )


with job(snakemake) as claims:
    pages = [read_json(file, StudyPage) for file in inputs.studies]
    manuscript = Manuscript(
        list(map(evidence_on, params.descriptions)),
        RunFacts(
            evaluation=params.evaluation, longest_side=params.longest_side, seed=params.seed, citations=params.citations
        ),
        studies=params.coverage,
        headlines=list(headlines(read_frame(inputs.reproduction), params.coverage, pages)),
        weights=read_weights(inputs.weights),
        versions=provenance.versions(()),
        anonymous=params.anonymous,
    )
    write_json(snakemake.output.contents, manuscript.write(params.paths, claims))
