"""How a paper is declared."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from cervibench.backbones.naming import Slot
from cervibench.datasets.summary import Summary
from cervibench.settings import Settings, StudySection
from cervibench.specs import Call, Method, Modality, Stage, Task
from cervibench.wording import Term

CLOSEST = "closest_to_text"  # the reading that those settings are
Origin = Literal["the paper", "a stand-in", "the user"]  # of the data on which a study runs


@dataclass(frozen=True, kw_only=True)
class Paper:
    authors: str
    year: int
    subject: str
    published_in: str
    items: Mapping[str, str]  # in words, those whose figure can be the headline

    @property
    def title(self) -> str:
        return f"{self.authors} ({self.year})"

    @property
    def short(self) -> str:
        return f"{self.authors.split()[0]} {self.year}"

    @property
    def citation(self) -> str:
        return f"{self.title}, {self.published_in}"


@dataclass(frozen=True)
class PaperData:
    """The kind of source that the paper itself used, and its task there if that is not one of the usual."""

    source: str
    task: str | None = None


class KeyFigure(NamedTuple):
    item: str
    metric: str


@dataclass(frozen=True)
class Reading:
    """One way to read a paper where it is silent or says two things."""

    name: str
    about: str
    settings: StudySection


class Placement(NamedTuple):
    """The task on which a study runs, or the reason why there is none."""

    task: Task | None
    reason: str = ""


@dataclass(frozen=True)
class Coverage:
    """The data sets on which a study runs, and the others, each with its reason."""

    name: str
    paper: Paper
    headline: KeyFigure
    datasets: tuple[str, ...]
    skipped: tuple[tuple[str, str], ...]


@dataclass(frozen=True, kw_only=True)
class Study[Own: StudySection]:
    """Beside it stand `protocol.run`, `outputs.write` and `audit.checks`, which only jobs import."""

    name: str  # that of its folder, its section of the settings and its page in the docs
    paper: Paper
    settings: type[Own]

    modality: Modality
    tasks: tuple[str, ...]  # it runs on the first of these that a data set has
    needs: str  # what such a task takes, in words
    needs_boxes: bool = False
    paper_data: PaperData | None = None

    stages: Callable[[Own, Settings, Modality], Iterable[Stage]]
    slot: Slot | None = None  # the pretrained network behind its feature set
    feature_set: str  # the stage that the general classifiers are given too
    features: Term | None = None  # what that holds, unless it is the slot's
    methods: Callable[[Own, Settings, Task | None], Iterable[Method]]
    on_shared_folds: bool = False  # its own protocol uses them, and so the benchmark's fits

    in_brief: Callable[[Own], str]  # what sets the reading closest to the text apart
    key_figures: tuple[KeyFigure, ...]  # for the chart of readings; the first that can be measured is the headline

    def part(self, module: str, function: str) -> Call:
        return Call(f"cervibench.studies.{self.name}.{module}:{function}")

    def section(self, settings: Settings) -> Own:
        """Without the other readings, so that adding one reruns none of the rest."""
        return getattr(settings, self.name).model_copy(update={"readings": None})

    def is_own_data(self, summary: Summary) -> bool:
        return self.paper_data is not None and self.paper_data.source == summary.source

    def place(self, summary: Summary) -> Placement:
        if summary.modality != self.modality:
            return Placement(None, f"the paper's method is for {self.modality}, and the data set is {summary.modality}")

        wanted = self.tasks
        if self.paper_data and self.paper_data.task and self.is_own_data(summary):
            wanted = (self.paper_data.task,)
        usable = {task.name: task for task in summary.tasks if task.boxed or not self.needs_boxes}
        for name in wanted:
            if name in usable:
                return Placement(usable[name])
        return Placement(None, f"it needs {self.needs}, with as many patients in each class as there are folds")


@cache
def all_studies() -> dict[str, Study[Any]]:
    """The `STUDY` of each folder beside this file."""
    folders = [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]) if found.ispkg]
    return {name: importlib.import_module(f"cervibench.studies.{name}.study").STUDY for name in folders}
