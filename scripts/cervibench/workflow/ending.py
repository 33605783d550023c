"""Our messages about bad input, held back until Snakemake has said all that it has to say."""

import sys
from pathlib import Path

from cervibench.digest import file_state
from cervibench.job import PREFIX, refusal_in


class Ending:
    """A job's message is read from its log, which is the only way back from a cluster's node."""

    def __init__(self) -> None:
        self.while_planning: list[str] = []
        self._state_at_start: dict[Path, object] = {}
        self._failed: set[Path] = set()

    def job_started(self, log: Path) -> None:
        self._state_at_start[log] = file_state(str(log))
        self._failed.discard(log)

    def job_failed(self, log: Path) -> None:
        self._failed.add(log)

    def messages(self) -> list[str]:
        """Each once. A job that failed before it opened its log is not judged by an earlier run's."""
        written = [log for log in sorted(self._failed) if file_state(str(log)) != self._state_at_start.get(log)]
        of_jobs = filter(None, map(refusal_in, written))
        return list(dict.fromkeys([*of_jobs, *self.while_planning]))

    def show(self) -> None:
        sys.stdout.flush()
        for message in self.messages():
            print(f"{PREFIX}{message}", file=sys.stderr)


ending = Ending()  # a process has one
