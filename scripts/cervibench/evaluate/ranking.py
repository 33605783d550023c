"""Which method is best, and which it has to beat."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cervibench.evaluate.boards import Board
from cervibench.specs import Method

DECIMALS = 9  # in which the scores of identical methods agree


@dataclass(frozen=True, kw_only=True)
class Ranking:
    order: list[str]  # all methods, the highest first
    same_as: Mapping[str, str]  # those that predict just what another does, each with the one that stands for it
    contenders: list[str]  # in that order, and each set of identical ones once
    control: str  # the best that needs no annotation

    @property
    def best(self) -> str:
        return self.contenders[0] if self.contenders else self.control

    @property
    def second(self) -> str | None:
        return self.contenders[1] if len(self.contenders) > 1 else None


def rank(board: Board, values: Mapping[str, float]) -> Ranking:
    """Controls and ablations do not contend; nor does a method that needs annotation, unless all do."""
    order = sorted(board.methods, key=lambda method: -np.nan_to_num(values[method.name], nan=-1))
    same_as = _identical(board)
    distinct = [method for method in order if method.name not in same_as]
    rivals = [method for method in distinct if method.role not in ("control", "ablation")]
    unaided = [method for method in rivals if not method.needs_annotation]
    return Ranking(
        order=[method.name for method in order],
        same_as=same_as,
        contenders=[method.name for method in unaided or rivals],
        control=next(method.name for method in distinct if method.role == "control" and not method.needs_annotation),
    )


def _identical(board: Board) -> dict[str, str]:
    first: dict[object, str] = {}
    same_as = {}
    for method, run in sorted(zip(board.methods, board.runs), key=lambda pair: _precedence(pair[0])):
        key = (method.role == "control", method.needs_annotation, np.round(run.scores, DECIMALS).tobytes())
        if first.setdefault(key, method.name) != method.name:
            same_as[method.name] = first[key]
    return same_as


def _precedence(method: Method) -> tuple[bool, ...]:
    return method.role != "own", not method.headline, method.role == "ablation"
