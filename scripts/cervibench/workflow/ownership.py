"""Keeping a user's files out of harm's way, whatever lies in the results folder."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from cervibench.claims import Claimed, all_claimed, refuse_strangers, write_claims
from cervibench.datasets.source import files_in
from cervibench.datasets.walking import real_paths
from cervibench.errors import InputError
from cervibench.job import DURATION
from cervibench.paths import RECORDS, TOP_LEVEL, Paths, adopted_file, claims_file, has_been_run_in, record_file
from cervibench.workflow.run import Run

RELATIVE = Paths(".")
DOWNLOADED = RELATIVE.downloads + "/{page}.{download}"
LOG = RELATIVE.log("{log}")
# What only release 0.1.0 wrote.
EARLIER = (
    "datasets/{dataset}/cache/plan.json",
    "datasets/{dataset}/comparison/index.npz",
    "studies/{study}/{dataset}/index.npz",
    "report/pages/.snakemake_timestamp",
    "sources/{backbone}.revision",
)
LOG_FOLDERS = (
    *("fetch", "weights", "samples", "contact_sheet", "stages", "tables", "image_file", "folds", "notes", "fit"),
    *("prediction_file", "model", "overlap", "external", "learning_curve", "as_published", "reading", "study"),
    *("score", "score_subgroups", "compare", "inspect", "draw", "explain", "explain_errors"),
)
WILDCARDS = {
    "page": ".+",
    "format": "csv|tex|png|pdf|html",
    "download": "csv|png|jpg|bmp|BMP|dat|json|7z|part",
    "log": f"({'|'.join(LOG_FOLDERS)})/.+|audit|benchmark|reproduction|report|manuscript|subgroups",
}


def matcher(patterns: Iterable[str], **wildcards: str) -> re.Pattern[str]:
    """For paths below the results folder. A wildcard that is not given stands for any one name."""
    expressions = WILDCARDS | wildcards

    def expression(wildcard: re.Match[str]) -> str:
        return f"(?:{expressions.get(wildcard[1], '[^/]+')})"

    return re.compile("|".join(re.sub(r"\\{(\w+)\\}", expression, re.escape(pattern)) for pattern in patterns))


def refuse_inputs_among_outputs(run: Run, config_files: Iterable[str | Path]) -> None:
    """A run would replace such a file, or feed on its own results."""
    fetched = "|".join(name for name, source in run.sources.items() if source.fetched) or "(?!)"
    outputs = matcher([*RELATIVE.patterns(), LOG], dataset="|".join(run.datasets))
    downloads = matcher([DOWNLOADED], dataset=fetched)

    results = os.path.join(os.path.realpath(run.paths.results), "")  # noqa: PTH118
    real_path = real_paths()
    for path in map(str, [*config_files, *_users_files(run)]):
        real = real_path(path)
        below = real.removeprefix(results)
        if real.startswith(results) and (outputs.fullmatch(below) or downloads.fullmatch(below)):
            raise InputError(f"{path} is an input, but stands where an output goes. Move it, or change `results_dir`.")


def _users_files(run: Run) -> Iterator[str]:
    for name, source in run.sources.items():
        yield from filter(None, [source.coco, *source.local_archives])
        if not source.fetched:
            yield source.location
            yield from files_in(run.listing(name))
    yield from (file for own in run.settings.methods.values() for file in own.files.values())


def adoptable(results: Path) -> list[str]:
    """The files of a run that left no records, as release 0.1.0 does."""
    if (results / RECORDS).is_dir() or not has_been_run_in(results):
        return []
    # Such a run wrote no manuscript, so any that is there is the user's.
    patterns = set(RELATIVE.patterns()) - {RELATIVE.manuscript_document, RELATIVE.manuscript_figure}
    ours = matcher([*patterns, *EARLIER, DOWNLOADED, LOG])
    files = [file for top in TOP_LEVEL for file in (results / top, *(results / top).rglob("*")) if file.is_file()]
    return list(filter(ours.fullmatch, (file.relative_to(results).as_posix() for file in files)))


def take_charge(results: Path) -> None:
    """Mark a folder as ours, with any files of a run that left no records."""
    if adopted := adoptable(results):
        write_claims(adopted_file(results), Claimed(files=[], former=adopted))
    (results / RECORDS).mkdir(exist_ok=True)


def refuse_strangers_among_outputs(results: Path, declared: dict[str, list[str]]) -> None:
    """Snakemake deletes a job's outputs and log before it starts. `declared` has them by job, the log last."""
    existing = [
        name
        for job, names in declared.items()
        if not record_file(results, job).exists() and not _is_our_log(results / names[-1])
        for name in names
        if os.path.lexists(results / name)
    ]
    if existing:
        lists = [adopted_file(results), *claims_file(results, "any").parent.rglob("*.json")]
        refuse_strangers([results / name for name in set(existing) - all_claimed(lists)])


def _is_our_log(path: Path) -> bool:
    return path.is_file() and f"\n{DURATION}".encode() in path.read_bytes()
