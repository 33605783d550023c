"""What Snakemake's own process does for the jobs that it starts."""

import os
import sys
from functools import cache
from pathlib import Path


def share_library(scripts: Path) -> None:
    """Make jobs import the library in `scripts`, whose digests they are planned by, before any installed copy."""
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(scripts), os.environ.get("PYTHONPATH")]))


@cache  # which also keeps the lock alive
def lock_results(results: str) -> object:
    """Keep other runs out of a results folder. Unlike Snakemake's lock, this one ends when the run is killed."""
    import filelock

    Path(results).mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(Path(results, ".lock"), blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        sys.exit(f"cervibench: another run is writing to {results}")
    return lock
