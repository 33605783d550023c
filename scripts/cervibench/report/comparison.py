"""A data set's page: its patients, each task under each protocol, and its checks."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import pandas as pd

from cervibench.datasets.dataset import Dataset
from cervibench.datasets.overlap import Overlap
from cervibench.evaluate.boards import Board
from cervibench.evaluate.occlusion import HeatMaps
from cervibench.figures.page import PageWriter
from cervibench.report.breakdowns import across_protocols, by_subgroup
from cervibench.report.characteristics import characteristics
from cervibench.report.checks import data_checks
from cervibench.report.contents import DatasetPage
from cervibench.report.leaderboard import Leaderboard
from cervibench.specs import LEAK_FREE, RANDOM_SPLIT, Transfer


def write_comparison(
    data: Dataset,
    boards: Iterable[Board],
    page: PageWriter,
    *,
    scores: pd.DataFrame,
    subgroups: pd.DataFrame | None,
    transfers: Sequence[Transfer],
    overlaps: Sequence[Overlap],
    heat_maps: HeatMaps,
) -> DatasetPage:
    results = []
    for task, of_task in groupby(boards, lambda board: board.task.name):
        leaderboards = [Leaderboard(data, board, scores, page) for board in of_task]
        for leaderboard in leaderboards:
            protocol = leaderboard.board.protocol
            if protocol == RANDOM_SPLIT:
                continue
            page.section = f"Task: {task}" if protocol == LEAK_FREE else f"Task: {task}, {leaderboard.board.in_words}"
            leaderboard.write()
            leaderboard.write_heat_maps(heat_maps)
            results.append(leaderboard.result(page.section))
            if protocol == LEAK_FREE:
                across_protocols(leaderboards, page)
            if subgroups is not None:
                by_subgroup(leaderboard, subgroups)

    page.section = "Data checks"
    characteristics(data, page)
    data_checks(data, overlaps, page)
    remarks = [*data.summary.remarks, *data.summary.skipped]
    for transfer, overlap in zip(transfers, overlaps):
        remarks += [*overlap.remarks(), *transfer.skipped]
    return DatasetPage(
        dataset=data.name,
        modality=data.summary.modality,
        images=len(data.samples),
        groups=data.samples["group"].nunique(),
        digest=data.summary.digest,
        remarks=tuple(remarks),
        results=tuple(results),
        page=page.page(),
    )
