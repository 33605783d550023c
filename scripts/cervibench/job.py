"""The frame around every job: its log, its claims, its thread limit, its cost and its error message."""

import os
import resource
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from cervibench.claims import Claims
from cervibench.errors import InputError
from cervibench.paths import Paths, adopted_file, claims_file, record_file

DURATION, MEMORY = "seconds: ", "peak megabytes: "
PREFIX = "\ncervibench: "
REFUSED = 65  # the exit status of a job whose input is bad: EX_DATAERR
MEGABYTE = 1 << 20 if sys.platform == "darwin" else 1 << 10  # in the unit of ru_maxrss


@contextmanager
def job(snakemake: Any) -> Iterator[Claims]:
    """Send all that the block prints to the rule's log, and yield the list of the job's further files.

    Bad input leaves only its message, in the log, where the end of the run finds it. A bug is raised as well.
    """
    os.environ["OPENCV_FOR_THREADS_NUM"] = "1"  # Snakemake limits the other libraries
    with Path(snakemake.log[0]).open("w", buffering=1, encoding="utf-8", errors="backslashreplace") as log:
        start = time.perf_counter()
        try:
            with redirect_stdout(log), redirect_stderr(log):
                claims = _claims(Paths(str(snakemake.config["results_dir"])), snakemake.log[0])
                yield claims
                claims.save()
        except (InputError, OSError) as error:
            print(f"{PREFIX}{error}", file=log)
            sys.exit(REFUSED)
        except Exception:
            traceback.print_exc(file=log)
            raise
        print(f"{MEMORY}{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MEGABYTE:.0f}", file=log)
        print(f"{DURATION}{time.perf_counter() - start:.2f}", file=log)


def refusal_in(log: Path) -> str:
    """The message with which a job refused its input, if it did."""
    try:
        return log.read_text("utf-8", errors="replace").partition(PREFIX)[2].rstrip()
    except OSError:
        return ""


def _claims(paths: Paths, log: str) -> Claims:
    """An image can pass to another shard of its stage, a method to another family, and a picture to its stage."""
    own = claims_file(paths.results, paths.job_name(log))
    claims = Claims(paths.results, own, related=[*own.parent.glob("*.json"), adopted_file(paths.results)])
    if paths.job_name(log).startswith("stages/"):
        claims.inherit(_drawn_on_request(paths, dataset=paths.job_name(log).split("/")[1]))
    return claims


def _drawn_on_request(paths: Paths, dataset: str) -> Iterator[Path]:
    for record in record_file(paths.results, f"draw/{dataset}").with_suffix("").glob("*/*.json"):
        yield Path(paths.picture.format(dataset=dataset, step=record.parent.name, image=record.stem))
