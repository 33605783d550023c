"""The sentences that say which method is best, and whether it is clearly so."""

from collections.abc import Iterable
from math import isnan

from cervibench.datasets.description import Description
from cervibench.evaluate.estimates import Estimate
from cervibench.figures.numbers import NOISE, rounded
from cervibench.report.contents import Contestant, Entry, Rival, TaskResult
from cervibench.wording import Term, counted, listed, quoted

NO_CLEAR_LEAD = "no clear lead"
INTERVAL = Term(
    "95% interval",
    "how far a figure moves when the tested patients are drawn again at random. The models are held fixed, so under "
    "cross-validation it is somewhat too narrow",
)
JOINT_INTERVAL = Term(
    "joint interval",
    "a 95% interval for the difference between two methods, made wider to allow for all the methods that were tried. "
    "A lead is clear only if its joint interval lies above zero",
)
PAIRED_BOOTSTRAP = Term(
    "paired bootstrap", "the test behind the joint interval: both methods are scored on the same redrawn patients"
)
CONTROL = Term(
    "control",
    "a method that sees next to nothing of the tissue. One that does not beat it has not been shown to read the image. "
    "The best control is the highest that needs no expert's annotation",
)
WHO_COMPETES = "Variants of the baseline, and methods that need an expert's annotation, do not compete for first place."


def side(difference: Estimate) -> int:
    """1 if its interval lies above zero, −1 if below, and otherwise 0."""
    return int(difference.low >= NOISE) - int(difference.high <= -NOISE)


def with_interval(found: Estimate) -> str:
    if isnan(found.low):
        return f"{rounded(found.value)} (too few patients for an interval)"
    return f"{rounded(found.value)} (95% interval {rounded(found.low)} to {rounded(found.high)})"


def against(rival: str, lead: Estimate) -> str:
    """What follows the name of a method that is `lead` ahead of its rival."""
    if isnan(lead.low):
        return f"has {NO_CLEAR_LEAD} over {rival} (too few patients for an interval)"
    verb = {1: "clearly beats", 0: f"has {NO_CLEAR_LEAD} over", -1: "clearly falls behind"}[side(lead)]
    interval = f"joint interval {rounded(lead.low)} to {rounded(lead.high)}"
    return f"{verb} {rival} ({rounded(lead.value, signed=True)}, {interval})"


def against_second(second: Rival) -> str:
    return against(f"the second, {quoted(second.method)}", second.behind)


def against_control(control: Rival) -> str:
    return against(f"the best control, {quoted(control.method)}", control.behind)


def can_be_ranked(result: TaskResult) -> bool:
    return not isnan(result.best.score.value)


def best_sentence(result: TaskResult) -> str:
    if not can_be_ranked(result):
        return "No method can be ranked, since no test fold holds two classes."
    best, score = quoted(result.best.method), f"{result.metric.title} {with_interval(result.best.score)}"
    if not result.contenders:
        return f"Only controls ran. The best of them, {best}, has {score}."
    if result.contenders == 1:
        return f"The only method, {best}, has {score}."
    return f"{best} {top_place(result)} of {counted(result.contenders, 'method')}, with {score}."


def top_place(result: TaskResult) -> str:
    return "shares the highest score" if result.second and result.second.behind.value < NOISE else "scores highest"


def score_and_lead(result: TaskResult, entry: Contestant) -> str:
    """What follows the name of any method."""
    control = f"the best control, {quoted(result.control.method)}" if result.control else "the best control"
    return f"has {result.metric.title} {with_interval(entry.score)}, and {against(control, entry.over_control)}."


def verdict(result: TaskResult) -> str:
    """One sentence, to follow `best_sentence`; or none, where there is nothing to compare."""
    if not (result.control and can_be_ranked(result)):
        return ""
    clauses = [*([against_second(result.second)] if result.second else []), against_control(result.control)]
    return f"By the paired bootstrap, the test that decides, it {' and '.join(clauses)}."


def passed_over_sentence(result: TaskResult) -> str:
    if not (higher := result.passed_over):
        return ""
    return f"{quoted(higher.method)} does not compete, but scores {rounded(higher.score.value)}."


def aided_control_sentence(result: TaskResult) -> str:
    if not (result.aided_control and can_be_ranked(result)):
        return ""
    control = result.aided_control
    rival = f"a control that is given the expert's outlines and scores {rounded(control.score.value)}"
    return f"{quoted(result.best.method)} {against(f'{rival}, {quoted(control.method)}', control.behind)}."


def on_the_baseline(descriptions: Iterable[Description]) -> str:
    """The public data sets are those with a citation."""
    public = [description.title for description in descriptions if description.citation]
    return f"The benchmark baseline was designed on {listed(public)}, so its figures there may be too high." * bool(
        public
    )


def notes_on(*entries: Entry | None) -> str:
    return " ".join(
        dict.fromkeys(f"{quoted(entry.method)}: {entry.note}." for entry in entries if entry and entry.note)
    )


def terms_of(*entries: Entry | None) -> list[Term]:
    return [entry.method for entry in entries if entry]


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
