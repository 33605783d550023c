"""All that has been found on one data set."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pandas as pd

from cervibench.atomic import read_json
from cervibench.datasets.dataset import Dataset
from cervibench.datasets.description import Description
from cervibench.datasets.overlap import Overlap
from cervibench.evaluate.boards import boards_of
from cervibench.evaluate.predictions import read_results
from cervibench.report.names import Names
from cervibench.report.standing import Standing, TaskStandings
from cervibench.specs import Method, Transfer
from cervibench.tables import read_frame


@dataclass(frozen=True, kw_only=True)
class Evidence:
    data: Dataset
    names: Names
    tasks: Sequence[TaskStandings]
    subgroups: pd.DataFrame | None
    transfers: Sequence[Transfer]
    overlaps: Sequence[Overlap]

    @property
    def description(self) -> Description:
        return self.names.descriptions[self.data.name]

    @property
    def title(self) -> str:
        return self.names.dataset(self.data.name)

    @property
    def unit(self) -> str:
        return self.names.unit(self.data)


def read_evidence(
    data: Dataset,
    names: Names,
    methods: Sequence[Method],
    transfers: Sequence[Transfer],
    *,
    fits: Iterable[str],
    overlaps: Iterable[str],
    scores: str,
    subgroups: Iterable[str],
    **bootstrap: Any,
) -> Evidence:
    """From the files of earlier jobs. `bootstrap` has the `resamples` and the `seed`."""
    shared, table = [read_json(file, Overlap) for file in overlaps], read_frame(scores)
    boards = boards_of(data, methods, transfers, shared, read_results(fits))
    standings = (Standing(data, board, table, names, **bootstrap) for board in boards)
    return Evidence(
        data=data,
        names=names,
        tasks=[TaskStandings(own) for _, own in groupby(standings, lambda standing: standing.task.name)],
        subgroups=next(map(read_frame, subgroups), None),
        transfers=transfers,
        overlaps=shared,
    )
