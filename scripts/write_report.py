"""Entry point of the rule `pages`."""

from pathlib import Path
from typing import Any

from cervibench.atomic import read_json
from cervibench.backbones.weights import read_weights
from cervibench.job import job
from cervibench.report import provenance
from cervibench.report.contents import CurvePage, DatasetPage, StudyPage
from cervibench.report.pages import Report
from cervibench.tables import read_frame

snakemake: Any

with job(snakemake) as claims:
    inputs, params = snakemake.input, snakemake.params
    report = Report(
        params.paths,
        claims,
        templates=inputs.templates,
        datasets=[read_json(file, DatasetPage) for file in inputs.datasets],
        studies=params.coverage,
        settings=params.settings,
        audit=read_frame(inputs.audit),
    )
    report.write_dataset_pages([read_json(file, CurvePage) for file in inputs.curves])
    results = [read_json(file, StudyPage) for file in inputs.studies]
    report.write_study_pages(results, texts={Path(file).stem: file for file in inputs.texts})
    report.write_provenance(
        date=provenance.now(),
        commit=provenance.commit(Path(params.home)),
        versions=provenance.versions([] if params.settings.anonymous else read_weights(inputs.weights)),
        seconds=provenance.seconds(Path(params.paths.logs), params.timed_logs),
    )
    named = [] if params.settings.anonymous else inputs.subgroups  # that table holds the sheet's own values
    report.write_index(snakemake.output.index_page, results, read_frame(inputs.reproduction), [*inputs.tables, *named])
