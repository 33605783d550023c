"""What the jobs before the report hand to it."""

from dataclasses import dataclass

from cervibench.figures.page import Page


@dataclass(frozen=True, kw_only=True)
class TaskResult:
    """The best method without annotation, against the best control that has none either."""

    task: str
    protocol: str
    section: str  # of the data set's page
    metric: str
    best: str
    value: float
    ci_low: float
    ci_high: float
    note: str
    control: str
    control_value: float
    methods: int


@dataclass(frozen=True, kw_only=True)
class DatasetPage:
    dataset: str
    modality: str
    images: int
    groups: int
    digest: str
    remarks: tuple[str, ...]
    results: tuple[TaskResult, ...]
    page: Page

    @property
    def tasks(self) -> list[str]:
        return list(dict.fromkeys(result.task for result in self.results))


@dataclass(frozen=True)
class CurvePage:
    dataset: str
    page: Page


@dataclass(frozen=True, kw_only=True)
class StudyPage:
    study: str
    dataset: str
    task: str
    verdict: str
    remarks: tuple[str, ...]
    page: Page
