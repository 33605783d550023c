"""Each paper's headline figure beside ours, in sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from cervibench.evaluate.estimates import Estimate
from cervibench.figures.columns import metric_term
from cervibench.figures.numbers import rounded
from cervibench.report.contents import StudyPage
from cervibench.report.verdicts import sentences, with_interval
from cervibench.studies.declaration import Coverage, Origin, Paper
from cervibench.studies.readings import ROUNDING
from cervibench.wording import Term, counted, listed, plural

READING = Term(
    "reading", "one way to run a paper's method where its text is silent or says two things; several are run"
)
MAJORITY_RATE = Term(
    "majority rate", "the accuracy of always calling the commonest class, without looking at the image"
)
REACHED = Term("reached", "under some way to read the paper, the best of our repeated runs come up to its figure")
STAND_IN = Term("stand-in data", "other images than the paper's own. They can neither confirm nor refute its figure")
WHOSE = {"the paper": "the paper's own data", "a stand-in": "stand-in data", "the user": "not the paper's data"}


@dataclass(frozen=True, kw_only=True)
class Headline:
    """A paper on a data set."""

    study: str
    paper: Paper
    dataset: str
    origin: Origin
    item: str
    metric: Term
    published: float
    as_published: float
    unseen: Estimate
    chances: tuple[float, float]
    verdict: str
    note: str

    def sentences(self, dataset: str, unit: str) -> str:
        """They follow the paper's name. `dataset` is the title, and `unit` what stands for a patient there."""
        unseen = f"on unseen {plural(unit)}"
        on_the_figure, _, on_unseen = self.verdict.replace("on unseen patients", unseen).partition("; ")
        guessing = "Always calling the commonest class would give {} and {}.".format(*map(rounded, self.chances))
        return sentences(
            f"studied {self.paper.subject}. They report {self.metric.title} {rounded(self.published)} in "
            f"{self.paper.items.get(self.item, self.item)}. On {dataset} ({WHOSE[self.origin]}) the method gives "
            f"{rounded(self.as_published)} as published, and {with_interval(self.unseen)} {unseen}.",
            guessing if self.metric == metric_term("accuracy") else "",
            f"The published figure is {on_the_figure}.",
            f"The method is {on_unseen}." if on_unseen else "",
        )

    def terms(self) -> list[Term]:
        return [self.metric, *verdict_terms(self.verdict)]


def verdict_terms(verdict: str) -> list[Term]:
    used = [term for term in (STAND_IN, REACHED, MAJORITY_RATE, READING) if term.title in verdict]
    return [metric_term("as_published"), metric_term("leak_free"), *used]


def headlines(
    reproduction: pd.DataFrame, studies: Sequence[Coverage], pages: Iterable[StudyPage]
) -> Iterator[Headline]:
    papers = {study.name: study.paper for study in studies}
    by_place = {(page.study, page.dataset): page for page in pages}
    for row in reproduction[reproduction["headline"] & (reproduction["dataset"] != "")].itertuples():
        yield Headline(
            study=row.study,
            paper=papers[row.study],
            dataset=row.dataset,
            origin=by_place[row.study, row.dataset].origin,
            chances=by_place[row.study, row.dataset].chances,
            item=row.item,
            metric=metric_term(row.metric),
            published=row.published,
            as_published=row.as_published,
            unseen=Estimate(row.leak_free, row.ci_low, row.ci_high),
            verdict=row.verdict,
            note=row.note,
        )


def overall(found: Sequence[Headline]) -> str:
    papers = dict.fromkeys(each.study for each in found)
    kept = dict.fromkeys(each.paper.title for each in found if each.unseen.high >= each.published - ROUNDING)
    on_own_data = {each.study for each in found if each.origin == "the paper"}
    parts = [f"We reran {counted(len(papers), 'paper')}."]
    if kept:
        parts.append(f"On unseen patients, our interval reaches the published figure for {listed(kept)}.")
    else:
        parts.append("On unseen patients, no method reaches its published figure.")
    if elsewhere := len(papers) - len(on_own_data):
        which = f"For {elsewhere} of them" if on_own_data else "But"
        parts.append(f"{which} the images are not the paper's own, and can neither confirm nor refute it.")
    return " ".join(parts)
