"""Entry point of the rule `study`."""

from functools import partial
from typing import Any

from cervibench.atomic import write_json
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.predictions import read_results
from cervibench.figures.page import PageWriter
from cervibench.job import job
from cervibench.report.contents import StudyPage
from cervibench.store import read_arrays
from cervibench.studies.published import published_figures
from cervibench.studies.results import StudyResults
from cervibench.studies.side_by_side import OTHER_DATA, write_study
from cervibench.tables import read_frame, write_frame

snakemake: Any

with job(snakemake) as claims:
    inputs, params = snakemake.input, snakemake.params
    data = Dataset(params.folder, inputs.samples, inputs.summary, inputs.tables)
    name = snakemake.wildcards.study

    file = partial(data.folder.file, data.folder.paths.study_file, study=name)
    marks = filter(None, [OTHER_DATA.get(params.origin), *data.summary.marks])
    study = StudyResults(
        data=data,
        task=params.task,
        methods={method.name: method for method in params.methods},
        stages=params.stages,
        results=read_results([*inputs.fits, inputs.as_published]),
        measured=dict(zip(params.readings, map(read_frame, [inputs.measured, *inputs.other_readings]))),
        curves=read_arrays(inputs.curves),
        published=published_figures(inputs.published, name),
        settings=params.settings,
        resamples=params.resamples,
        seed=params.seed,
        page=PageWriter(file, claims, marks, params.anonymous),
        unit=params.description.unit,
    )
    written = write_study(
        study, params.outputs, titles=params.readings, key_figures=params.key_figures, origin=params.origin
    )

    write_frame(snakemake.output.findings, written.figures)
    write_frame(snakemake.output.readings, written.readings)
    page = StudyPage(
        study=name,
        dataset=data.name,
        task=params.task.name,
        origin=params.origin,
        verdict=written.verdict,
        chances=written.chances,
        remarks=tuple(study.remarks),
        page=study.page.page(),
    )
    write_json(snakemake.output.page, page)
