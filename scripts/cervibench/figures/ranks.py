"""A Friedman–Nemenyi test as tables and a diagram."""

from collections.abc import Iterable, Sequence

import pandas as pd

from cervibench.evaluate.statistics import Friedman, nemenyi
from cervibench.figures.charts import critical_difference
from cervibench.figures.page import PageWriter


def rank_test(
    page: PageWriter, name: str, methods: Sequence[str], test: Friedman, about: str, notes: Iterable[str] = ()
) -> None:
    """`about` says what the blocks are; `notes` has one note per method."""
    notes = list(notes) or [""] * len(methods)
    caption = "A thick line joins methods that the Nemenyi test does not tell apart at α = 0.05."
    page.figure(f"{name}_critical_difference", critical_difference(methods, test), f"{caption} {about}", notes)
    row = {"blocks": test.blocks, "χ²": test.chi2, "p": test.p, "Iman–Davenport F": test.f, "p of F": test.p_f}
    row |= {"critical difference": test.critical_difference}
    table = pd.DataFrame([{**row, "verdict": test.verdict, "note": "; ".join(sorted(set(filter(None, notes))))}])
    page.table(f"{name}_friedman", table, f"Friedman test. {about}")
    pairs = pd.DataFrame(
        {"method": methods, "mean rank": test.ranks, **dict(zip(methods, nemenyi(test))), "note": notes}
    )
    page.table(f"{name}_nemenyi", pairs, "Mean ranks, and the Nemenyi p value of each pair.", folded=True)
