"""Entry point of the rule `notes`."""

from typing import Any

from cervibench.atomic import read_json, write_lines
from cervibench.datasets.summary import Summary
from cervibench.job import job

snakemake: Any

with job(snakemake) as claims:
    folder, marks = snakemake.params.folder, read_json(snakemake.input.summary, Summary).marks
    notes = [folder.file(folder.paths.note, **trial._asdict()) for trial in snakemake.params.trials if marks]
    claims.add(notes)
    for path in (*notes, snakemake.output.marks):
        write_lines(path, marks)
