"""The frame around every job: its log, its thread limit, its cost and its error message."""

import os
import resource
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from cervibench.errors import InputError

DURATION, MEMORY = "seconds: ", "peak megabytes: "
MEGABYTE = 1 << 20 if sys.platform == "darwin" else 1 << 10  # in the unit of ru_maxrss


@contextmanager
def job(rule: Any) -> Iterator[tuple[dict[str, Any], Path]]:
    """Yield a rule's settings and first output, and send all that the block prints to the rule's log.

    A failure is shown on the terminal too, without a traceback if the cause is the input.
    """
    os.environ["OPENCV_FOR_THREADS_NUM"] = "1"  # Snakemake limits the other libraries
    with Path(rule.log[0]).open("w", buffering=1, encoding="utf-8") as file:
        start = time.perf_counter()
        try:
            with redirect_stdout(file), redirect_stderr(file):
                yield rule.params.job, Path(rule.output[0])
        except (InputError, OSError) as error:
            print(f"cervibench: {error}", file=file)
            sys.exit(f"\ncervibench: {error}\n")
        except Exception:
            traceback.print_exc(file=file)
            raise
        print(f"{MEMORY}{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MEGABYTE:.0f}", file=file)
        print(f"{DURATION}{time.perf_counter() - start:.2f}", file=file)
