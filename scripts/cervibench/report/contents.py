"""What the jobs before the report hand to it."""

from dataclasses import dataclass

from cervibench.datasets.description import Description
from cervibench.evaluate.estimates import Estimate
from cervibench.figures.page import Page
from cervibench.studies.declaration import Origin
from cervibench.wording import Term


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A method's result."""

    method: Term
    score: Estimate
    note: str


@dataclass(frozen=True, kw_only=True)
class Rival(Entry):
    behind: Estimate  # the best method's score less its own, with the joint interval


@dataclass(frozen=True, kw_only=True)
class OwnEntry(Entry):
    over_control: Estimate


@dataclass(frozen=True, kw_only=True)
class TaskResult:
    """One task under one protocol."""

    task: Term
    protocol: Term
    metric: Term
    anchor: str  # on the data set's page
    marks: tuple[str, ...]  # of a training set that is not the tested one
    contenders: int
    best: Entry  # without any contender, the best control
    second: Rival | None
    control: Rival | None
    own: tuple[OwnEntry, ...]  # the user's methods, but for the best
    favourite: Entry | None = None  # away from the training images: the method that was best among them, if another


@dataclass(frozen=True, kw_only=True)
class DatasetPage:
    dataset: str
    description: Description
    images: int
    patients: int
    unit: str  # what those are
    classes: dict[str, int]  # the images of each, in its first task
    digest: str
    results: tuple[TaskResult, ...]
    page: Page


@dataclass(frozen=True)
class CurvePage:
    dataset: str
    page: Page


@dataclass(frozen=True, kw_only=True)
class StudyPage:
    study: str
    dataset: str
    task: str
    origin: Origin
    verdict: str
    remarks: tuple[str, ...]
    page: Page
