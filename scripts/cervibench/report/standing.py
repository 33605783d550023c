"""How the methods stand on one task under one protocol. Pages and manuscript take all their figures from here."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.boards import Board
from cervibench.evaluate.estimates import Estimate
from cervibench.evaluate.operating_points import Thresholds
from cervibench.evaluate.ranking import rank
from cervibench.evaluate.scorer import Scorer
from cervibench.evaluate.scoring import FROM_LEADER, OVER_CONTROL, comparison_name
from cervibench.figures.columns import metric_term
from cervibench.figures.footnotes import Footnotes
from cervibench.report.contents import Contestant, Entry, Rival, TaskResult
from cervibench.report.names import Names
from cervibench.specs import LEAK_FREE, RANDOM_SPLIT
from cervibench.wording import Term, joined_notes, listed, quoted


class Standing:
    def __init__(
        self, data: Dataset, board: Board, scores: pd.DataFrame, names: Names, *, resamples: int, seed: int
    ) -> None:
        self.data, self.board, self.task, self.names = data, board, board.task, names
        self._resamples, self._seed = resamples, seed
        self.name = self.task.name if board.protocol == LEAK_FREE else f"{self.task.name}_{board.protocol}"
        self.metric = "dice" if self.task.segments else "auc"
        self.task_term, self.protocol_term = names.task(data, self.task), names.protocol(data, board)

        self.methods = {method.name: method for method in board.methods}
        self.runs = dict(zip(self.methods, board.runs))
        self._estimates = {
            (row.protocol, row.metric, row.method): Estimate(row.value, row.ci_low, row.ci_high)
            for row in scores[scores["task"] == self.task.name].itertuples()
        }
        self.ranking = rank(board, {method: self.estimate(method).value for method in self.methods})
        self.distinct = [method for method in self.ranking.order if method not in self.ranking.same_as]

    @cached_property
    def scorer(self) -> Scorer:
        """With the resamples of the tables' intervals."""
        return self.board.scorer(self._resamples, self._seed)

    @property
    def place(self) -> str:
        """For the start of a caption."""
        return f"{self.names.dataset(self.data.name)}, {self.task_term.title}, {self.protocol_term.title}"

    @property
    def decisive(self) -> list[str]:
        """Those that the verdict is about."""
        return list(dict.fromkeys(filter(None, [self.ranking.best, self.ranking.second, self.ranking.control])))

    @property
    def compared(self) -> list[str]:
        """Those of the charts and of the rank test."""
        return [method for method in self.distinct if self.methods[method].headline or method in self.decisive]

    @property
    def rates(self) -> list[str]:
        if self.task.screening:
            points = Thresholds._fields
            return ["balanced_accuracy", *(f"{rate}_{at}" for at in points for rate in ("sensitivity", "specificity"))]
        return ["balanced_accuracy", *(["sensitivity", "specificity"] if self.task.segments else ["accuracy"])]

    @property
    def metrics(self) -> list[str]:
        return sorted({metric for protocol, metric, _ in self._estimates if protocol == self.board.protocol})

    def with_role(self, *roles: str) -> list[str]:
        return [method for method in self.distinct if self.methods[method].role in roles]

    def estimate(self, method: str, metric: str = "", protocol: str = "") -> Estimate:
        return self._estimates.get((protocol or self.board.protocol, metric or self.metric, method), Estimate())

    def difference(self, method: str, comparison: str) -> Estimate:
        return self.estimate(method, protocol=comparison_name(comparison, self.board.protocol))

    def term(self, method: str) -> Term:
        return self.names.method(self.methods[method])

    def caveats(self, method: str) -> str:
        """What is said of the method wherever it is shown."""
        return joined_notes(*self.board.marks, self.methods[method].caveats)

    def twins(self, method: str) -> str:
        """A note on the methods that it stands for."""
        twins = [quoted(self.term(twin)) for twin, kept in self.ranking.same_as.items() if kept == method]
        return f"the same predictions as {listed(twins)}, counted once" if twins else ""

    def labels(self, methods: Sequence[str]) -> tuple[list[str], tuple[str, ...]]:
        """For a figure: each method's title with the signs of its notes, and what those stand for."""
        footnotes = Footnotes(map(self.caveats, methods))
        return [footnotes.label(self.term(each).title, self.caveats(each)) for each in methods], footnotes.legend

    @property
    def home(self) -> tuple[str, str]:
        """The data set and task on which a method can be picked without a look at this test."""
        return self.board.train or self.data.name, self.board.trained_task or self.task.name

    def result(self) -> TaskResult:
        best, second, control = self.ranking.best, self.ranking.second, self.ranking.control
        top_control = self.with_role("control")[0]
        others = [method for method in self.distinct if self.methods[method].role != "control"]
        is_passed_over = others and self.estimate(others[0]).value > self.estimate(best).value
        return TaskResult(
            task=self.task_term,
            protocol=self.protocol_term,
            metric=metric_term(self.metric),
            anchor=self.name,
            marks=self.board.marks,
            contenders=len(self.ranking.contenders),
            best=Entry(**self._entry(best)),
            second=self._rival(second) if second else None,
            control=self._rival(control) if control != best else None,
            aided_control=self._rival(top_control) if control not in (best, top_control) else None,
            passed_over=Entry(**self._entry(others[0])) if is_passed_over else None,
            methods=tuple(map(self._contestant, others)),
            home=self.home,
        )

    def _entry(self, method: str) -> dict[str, Any]:
        return {"method": self.term(method), "score": self.estimate(method), "note": self.methods[method].caveats}

    def _rival(self, method: str) -> Rival:
        gap, low, high = self.difference(method, FROM_LEADER)
        return Rival(**self._entry(method), behind=Estimate(-gap, -high, -low))

    def _contestant(self, method: str) -> Contestant:
        own = self.methods[method].role == "own"
        return Contestant(**self._entry(method), own=own, over_control=self.difference(method, OVER_CONTROL))


class TaskStandings:
    """A task's standings, that of `leak_free` first if there is one."""

    def __init__(self, standings: Iterable[Standing]) -> None:
        self.all = list(standings)
        self.home = next((each for each in self.all if each.board.protocol == LEAK_FREE), None)
        self.further = [each for each in self.all if each.board.protocol not in (LEAK_FREE, RANDOM_SPLIT)]

    def __iter__(self) -> Iterator[Standing]:
        """All but the random split, which is only there to be compared with."""
        return iter([self.home, *self.further] if self.home else self.further)
