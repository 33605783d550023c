"""Which methods a manuscript shows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cervibench.report.evidence import Evidence
from cervibench.report.standing import Standing, TaskStandings
from cervibench.specs import CLINICAL_CONTROL
from cervibench.wording import counted


class Shown(NamedTuple):
    """Some of a standing's methods."""

    evidence: Evidence
    task: TaskStandings
    standing: Standing
    methods: list[str]

    @property
    def at_home(self) -> bool:
        return self.standing is self.task.home

    @property
    def size(self) -> str:
        samples, unit = self.standing.board.samples, self.evidence.unit
        whose = "" if unit == "image" else f" from {counted(samples['patient'].nunique(), unit)}"
        resampled = self.standing.board.resampled
        within = "" if resampled == "group" else f", in {counted(samples[resampled].nunique(), resampled)}"
        return counted(len(samples), "image") + whose + within


def all_shown(datasets: Sequence[Evidence]) -> Iterator[Shown]:
    """A task on which none of the chosen methods runs is left out."""
    homes = {task.home.home: task.home for evidence in datasets for task in evidence.tasks if task.home}
    for evidence in datasets:
        for task in evidence.tasks:
            for standing in task:
                wanted = list(evidence.names.methods) or _a_sensible_few(standing, homes[standing.home])
                if methods := [method for method in wanted if method in standing.methods]:
                    yield Shown(evidence, task, standing, methods)


def _a_sensible_few(standing: Standing, home: Standing) -> list[str]:
    """The best are picked at `home`, so that no later test picks its own winner."""
    of_papers = [method for method in home.ranking.contenders if home.methods[method].role == "paper"]
    wanted = {home.ranking.best, *of_papers[:1], *standing.with_role("own", "reference")}
    wanted |= {standing.ranking.control, CLINICAL_CONTROL}
    return [method for method in standing.ranking.order if method in wanted]
