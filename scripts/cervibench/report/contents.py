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
class Contestant(Entry):
    """Any method but a control."""

    own: bool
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
    aided_control: Rival | None  # one that needs annotation, if it is higher than `control`
    passed_over: Entry | None  # the highest ablation or method with annotation, if it is higher than `best`
    methods: tuple[Contestant, ...]
    home: tuple[str, str]  # the data set and task whose cross-validation has the same training images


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
    chances: tuple[float, float]  # of its headline figure: as published, and on unseen patients
    remarks: tuple[str, ...]
    page: Page
