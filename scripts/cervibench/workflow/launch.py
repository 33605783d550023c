"""What Snakemake's own process does for the jobs that it starts."""

import os
from collections.abc import Callable
from pathlib import Path

import filelock

from cervibench.errors import InputError


def share_library(scripts: Path) -> None:
    """Make jobs import the library in `scripts`, whose digests they are planned by, before any installed copy."""
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(scripts), os.environ.get("PYTHONPATH")]))


def lock_results(results: Path) -> filelock.BaseFileLock:
    """Keep other runs out for as long as the lock lives. Unlike Snakemake's, it ends when the run is killed."""
    lock = filelock.FileLock(results / ".lock", blocking=False)
    try:
        results.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"another run is writing to {results}") from None
    except OSError as error:
        raise InputError(f"results_dir: {results} cannot be written to ({error})") from error
    return lock


def growing(amount: int) -> Callable[..., int]:
    """A resource that doubles with each retry."""
    return lambda wildcards, attempt: amount << attempt - 1
