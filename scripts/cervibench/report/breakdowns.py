"""A task's figures from protocol to protocol, and from subgroup to subgroup."""

from collections.abc import Sequence

import pandas as pd

from cervibench.evaluate.scoring import LEAKAGE_GAP
from cervibench.evaluate.subgroups import FEWEST, columns_of, subgroup_of
from cervibench.figures.page import PageWriter
from cervibench.figures.protocols import protocols_chart
from cervibench.report.anonymity import FEWEST_SHOWN, shown_name
from cervibench.report.leaderboard import Leaderboard, interval_text
from cervibench.specs import BY_SITE, HOLDOUT, LEAK_FREE, RANDOM_SPLIT, Column

NEAREST = {RANDOM_SPLIT: 0, LEAK_FREE: 1, HOLDOUT: 2}  # to the training images


def across_protocols(leaderboards: Sequence[Leaderboard], page: PageWriter) -> None:
    """The first leaderboard is that of `leak_free`, which orders the methods."""
    main, metric = leaderboards[0], leaderboards[0].metric
    boards = sorted((each.board for each in leaderboards), key=lambda board: NEAREST.get(board.protocol, len(NEAREST)))
    columns = {board.protocol: main.values(board.protocol, metric) for board in boards}
    columns |= {LEAKAGE_GAP: main.values(LEAKAGE_GAP, metric), "95% interval": main.intervals(LEAKAGE_GAP, metric)}
    caption = f"{metric} under each split. The leakage gap is images split at random minus patients kept apart."
    main.table("leakage", columns, caption, folded=True)

    shown = main.shown.index
    estimates = {
        board.in_words: main.scores.loc[board.protocol, metric].reindex(shown).set_axis(main.shown["label"])
        for board in boards
    }
    if len(boards) > 2:
        caption = f"How each method's {metric} changes as the test images move away from the training images."
        notes = [*main.shown["note"], *(mark for board in boards for mark in board.marks)]
        figure = protocols_chart(estimates, metric, chance=None if main.task.segments else 0.5)
        page.figure(f"{main.name}_protocols", figure, caption, notes)


def by_subgroup(leaderboard: Leaderboard, scores: pd.DataFrame) -> None:
    data, board, page = leaderboard.data, leaderboard.board, leaderboard.page
    of_board = scores[(scores["task"] == board.task.name) & (scores["protocol"] == board.protocol)]
    columns = columns_of(data, board.protocol)
    which = "for the best method, the best control, the reference method and your own"
    if board.protocol == BY_SITE:
        caption = f"Each site, tested on what the others have taught, {which}."
        page.table(f"{leaderboard.name}_sites", _rows(leaderboard, of_board, columns.pop(0)), caption)
    if columns:
        frame = pd.concat(_rows(leaderboard, of_board, column) for column in columns)
        caption = (
            f"Subgroups, {board.in_words}, {which}. A figure needs {FEWEST} patients of each class that it counts."
        )
        page.table(f"{leaderboard.name}_subgroups", frame, caption)


def _rows(leaderboard: Leaderboard, scores: pd.DataFrame, column: Column) -> pd.DataFrame:
    data, ranked, metric = leaderboard.data, leaderboard.ranked, leaderboard.metric
    chosen = ranked.index.isin([leaderboard.best, leaderboard.controls.index[0]]) | ranked["role"].isin(
        ["reference", "own"]
    )
    found = scores[scores["column"] == column.name].set_index(["subgroup", "method", "metric"]).sort_index()

    rows = []
    for name, samples in leaderboard.board.samples.groupby(subgroup_of(data.samples, column), observed=True):
        patients = samples["patient"].nunique()
        if leaderboard.page.anonymous and patients < FEWEST_SHOWN:
            continue
        start = (column.name, shown_name(column, name, data, leaderboard.page.anonymous), patients, len(samples))
        for method in ranked[chosen].itertuples():
            own = found.loc[name, method.Index]
            interval = interval_text(own["ci_low"][metric], own["ci_high"][metric])
            rates = own["value"][leaderboard.rates()]
            rows.append((*start, method.label, own["value"][metric], interval, *rates, method.note))
    names = ["column", "subgroup", "patients", "images", "method", metric, "95% interval", *leaderboard.rates(), "note"]
    return pd.DataFrame(rows, columns=names)
