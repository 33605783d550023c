"""A record in the results folder for each job: what it was made from, and what it made.

Snakemake keeps such a record in the working directory, and takes an output for current wherever it has none. It also
sees no further into a job's code than its script.
"""

import dataclasses
import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from snakemake.jobs import Job

from cervibench.atomic import write_json
from cervibench.claims import read_claims
from cervibench.code_version import code_version
from cervibench.digest import checksum, digest, file_state, size_and_time
from cervibench.paths import DatasetFolder, Paths, claims_file, record_file
from cervibench.specs import Call

Checksums = dict[str, str | None]  # by path below the results folder; None for a missing file


@dataclass(frozen=True, kw_only=True)
class Record:
    rule: str
    wildcards: dict[str, str]
    declared: list[str]  # its outputs and its log
    finished: bool = False

    params: dict[str, Any]
    code: str
    libraries: list[str]
    outside_inputs: Checksums  # by name
    inputs: Checksums = field(default_factory=dict)

    outputs: Checksums = field(default_factory=dict)
    claimed: str = ""  # a digest of the names, sizes and times of its further files


def read_record(path: Path) -> Record | None:
    try:
        return Record(**json.loads(path.read_bytes()))
    except OSError, ValueError, TypeError:
        return None


class Records:
    def __init__(self, paths: Paths, conda: bool) -> None:
        self.paths, self.results, self._conda = paths, paths.results, conda
        self._started: dict[str, Record] = {}
        self._checksum = cache(lambda path, state: state and checksum(path))

    def name(self, job: Job) -> str:
        return self.paths.job_name(job.log[0])

    def is_current(self, job: Job) -> bool:
        """Whether the job has finished, and neither what it was made from nor what it made has changed since."""
        recorded = read_record(record_file(self.results, self.name(job)))
        planned = self._planned(job)  # first, since it refuses code that cannot be read
        return recorded is not None and recorded.finished and recorded == self._with_files(planned, job)

    def start(self, job: Job) -> None:
        self._started[self.name(job)] = self._planned(job)
        write_json(record_file(self.results, self.name(job)), self._started[self.name(job)])

    def finish(self, job: Job) -> None:
        write_json(record_file(self.results, self.name(job)), self._with_files(self._started[self.name(job)], job))

    def note_new_times(self, job: Job) -> None:
        """Snakemake has touched one of a finished job's files."""
        path = record_file(self.results, self.name(job))
        if recorded := read_record(path):
            write_json(path, replace(recorded, claimed=self._claimed(job)))

    def inputs_have_changed(self, record: Record) -> bool:
        return any(self._checksum_of(self.results / name) != was for name, was in record.inputs.items())

    def would_be_the_same(self, record: Record, script: Path, **params: Any) -> bool:
        """Of a job that this run has not planned, given those of its params that can name code or change."""
        same_code = record.code == code_version(str(script), *set(_code_named_in(list(params.values())))).source
        same_params = all(record.params.get(name) == _as_json(value) for name, value in params.items())
        return same_code and same_params and not self.inputs_have_changed(record)

    def declared(self, job: Job) -> list[str]:
        return [self._below_results(file) for file in (*job.output, *job.log)]

    def _planned(self, job: Job) -> Record:
        """A param that only says where the results are is left out, so that they can be moved."""
        params = {name: value for name, value in job.params.items() if not isinstance(value, DatasetFolder | Paths)}
        script = Path(job.rule.basedir.get_path_or_uri(secret_free=True), job.rule.script).resolve()
        code = code_version(str(script), *set(_code_named_in(list(params.values()))))
        environment = [f"conda {digest(job.conda_env.content.decode())}"] if self._conda else []
        return Record(
            rule=job.rule.name,
            wildcards=dict(job.wildcards_dict),
            declared=self.declared(job),
            params=_as_json(params),
            code=code.source,
            libraries=[*code.libraries, *environment],
            outside_inputs={Path(file).name: self._checksum_of(file) for file in job.input if not _is_made(file, job)},
        )

    def _with_files(self, planned: Record, job: Job) -> Record:
        inputs = [file for file in job.input if _is_made(file, job) and not file.is_ancient]
        return replace(
            planned,
            finished=True,
            inputs={self._below_results(file): self._checksum_of(file) for file in inputs},
            outputs={self._below_results(file): self._checksum_of(file) for file in job.output},
            claimed=self._claimed(job),
        )

    def _claimed(self, job: Job) -> str:
        claimed = read_claims(claims_file(self.results, self.name(job)))
        return digest(claimed and [(name, size_and_time(f"{self.results}/{name}")) for name in claimed.files])

    def _checksum_of(self, path: str | Path) -> str | None:
        return self._checksum(str(path), file_state(str(path)))

    def _below_results(self, file: str) -> str:
        return Path(file).relative_to(self.results).as_posix()


def _is_made(file: str, job: Job) -> bool:
    return any(file in files for files in job.dag.dependencies[job].values())


def _code_named_in(value: Any) -> Iterator[str]:
    """A job runs the code that its params name, and that of their own classes."""
    if isinstance(value, Call):
        yield value.name
    elif isinstance(value, BaseModel):
        yield type(value).__module__
    elif dataclasses.is_dataclass(value):
        yield type(value).__module__
        yield from _code_named_in(list(vars(value).values()))
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _code_named_in(item)


def _as_json(value: Any) -> Any:
    return json.loads(json.dumps(value, default=_plain))


def _plain(value: Any) -> Any:
    return dict(value) if isinstance(value, BaseModel) else vars(value)
