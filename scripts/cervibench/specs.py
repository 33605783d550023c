"""The frozen values that say what is to be computed. Rules pass them to scripts, and saved models store them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from cervibench.wording import NEEDS_ANNOTATION, Term, joined_notes

Modality = Literal["colposcopy", "cytology"]
Device = Literal["cpu", "cuda"]
Precision = Literal["float32", "bfloat16"]
Role = Literal["paper", "control", "general", "reference", "ablation", "own"]

# The two pictures that exist before any stage has run.
ORIGINAL, EXPERT = "original", "expert"
LEAK_FREE, RANDOM_SPLIT, AS_PUBLISHED = "leak_free", "random_split", "as_published"
BY_SITE, HOLDOUT = "by_site", "holdout"
CLINICAL = "clinical"  # the feature set that comes from a sheet's columns, and from no stage
CLINICAL_CONTROL = f"control_{CLINICAL}"
HELD_OUT, HAS_PATIENT_ID = "_held_out", "_has_patient_id"  # columns of the samples table that are not exported
IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


@dataclass(frozen=True)
class Call:
    """A function or class, as "module:name" or "file.py:name", and its keyword arguments.

    Code is named and not imported, so that planning a run loads no numerical library.
    """

    name: str
    arguments: tuple[tuple[str, Any], ...] = ()

    @property
    def keywords(self) -> dict[str, Any]:
        return dict(self.arguments)


def call(name: str, /, **arguments: Any) -> Call:
    return Call(name, tuple(arguments.items()))


@dataclass(frozen=True)
class Template:
    """The one image of a data set that a stage compares all others with. Without an id, the lowest hash picks it."""

    image: str | None = None
    dataset: str | None = None  # if it is another than the one that the stage runs on


@dataclass(frozen=True, kw_only=True)
class Stage:
    """Work on one image at a time. A stage that leaves `pictures` is a preprocessing step; others are feature sets."""

    name: str
    function: Call  # from a `Sample` to an `Outcome` or, with a `backbone`, to a `Viewing`
    own: bool = False  # the function is a user's, from an RGB array to numbers
    needs: tuple[str, ...] = ()  # the stages whose pictures it reads
    pictures: tuple[str, ...] = ()
    keeps_pictures: bool = False  # see `kept`
    annotation: Literal["unused", "optional", "boxes"] = "unused"  # "boxes": it skips images without any
    unaided: tuple[str, ...] = ()  # the values that do not depend on the annotation, where others do
    backbone: str | None = None
    template: Template | None = None
    outlines: Literal["nothing", "every image", "positive images"] = "nothing"  # if its first picture is a mask
    histograms: tuple[str, ...] = ()  # the values that are worth plotting
    renamed: tuple[tuple[str, str], ...] = ()  # (a step as the function knows it, as it is stored)

    @property
    def step(self) -> str | None:
        """The picture that it draws first, whatever a reading has renamed it to."""
        originally = {stored: step for step, stored in self.renamed}
        return originally.get(self.pictures[0], self.pictures[0]) if self.pictures else None

    @property
    def kept(self) -> tuple[str, ...]:
        """The pictures that are written to disk. The others are drawn again wherever they are needed."""
        if self.keeps_pictures or self.template:
            return self.pictures
        return self.pictures[:1] if self.outlines != "nothing" else ()

    @property
    def leaves_files(self) -> bool:
        """If not, it needs no job."""
        return bool(self.kept) or not self.pictures

    def stored(self, step: str) -> str:
        return dict(self.renamed).get(step, step)

    @property
    def kind(self) -> Literal["preprocessing", "segmentation", "features", "embedding"]:
        if self.backbone:
            return "embedding"
        if self.outlines != "nothing":
            return "segmentation"
        return "preprocessing" if self.pictures else "features"


def with_needs(stages: Mapping[str, Stage], names: Iterable[str]) -> tuple[Stage, ...]:
    """The named stages and all that they need, each after its needs."""
    found: dict[str, Stage] = {}
    for name in names:
        found |= {need.name: need for need in with_needs(stages, stages[name].needs)}
        found[name] = stages[name]
    return tuple(found.values())


@dataclass(frozen=True)
class Weights:
    """Exactly which pretrained network stands behind a name of the setting `backbones`."""

    backbone: str
    model: str  # a name on the hub, or a folder
    revision: str | None  # the hub's commit
    checksum: str | None = None  # of its files
    mean: tuple[float, ...] = IMAGENET_MEAN
    std: tuple[float, ...] = IMAGENET_STD
    precision: Precision = "float32"


@dataclass(frozen=True)
class Estimator:
    """A scikit-learn class and its settings. With `scale`, its features are standardised on the training rows."""

    constructor: Call
    scale: bool = False
    fill_gaps: bool = False  # with the training rows' medians
    candidates: tuple[Estimator, ...] = ()  # built first, and passed on under this name

    @property
    def class_weights(self) -> Mapping[str, float]:
        """Its setting `class_weight`, where that names the classes."""
        weights = self.constructor.keywords.get("class_weight")
        return weights if isinstance(weights, Mapping) else {}

    @property
    def classes(self) -> list[str]:
        return [self.constructor.name, *(name for candidate in self.candidates for name in candidate.classes)]


@dataclass(frozen=True)
class Features:
    """The named values of a feature set, or all of them."""

    stage: str
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class Picture:
    """Each image's picture after a step, and the stage that draws it."""

    step: str
    stage: str | None = None


@dataclass(frozen=True)
class Value:
    """One of each image's arrays in a feature set, which may have any shape."""

    name: str
    stage: str


@dataclass(frozen=True)
class Column:
    """One of a sheet's further columns, by its heading."""

    name: str
    levels: tuple[str, ...] = ()  # its categories, the commonest first; numbers have none

    @property
    def stored(self) -> str:
        """Its name in the samples table."""
        return f"_{self.name}_values"


class Trial(NamedTuple):
    task: str
    protocol: str


@dataclass(frozen=True, kw_only=True)
class Method:
    """An estimator and its input, which is a matrix of `features` or a column for each of `arrays`.

    Any `clinical` values come last, as further numbers or as one further array. A gap in them is NaN.
    """

    name: str
    family: str  # the methods of a family are fitted in one job
    title: str = ""  # for readers, if `name` will not do
    about: str = ""  # what it is, in a clause
    estimator: Estimator | None = None
    imported: tuple[tuple[str, str], ...] = ()  # in place of an estimator: a file of predictions for each protocol
    features: tuple[Features, ...] = ()
    arrays: tuple[Picture | Value, ...] = ()
    clinical: tuple[Column, ...] = ()
    outlined_by: str | None = None  # the stage whose mask `predict` draws
    backbone: str | None = None  # the pretrained network that the estimator starts from
    network: Call | None = None  # or the user's torch module
    role: Role = "paper"
    study: str | None = None
    segments: bool = False
    headline: bool = False  # takes part in the Friedman test
    needs_annotation: bool = False  # an expert's, at test time; `with_marks` derives this and the next
    needs_boxes: bool = False  # on every image of the task
    note: str = ""  # named wherever its figures appear
    trials: tuple[Trial, ...] | None = None  # where it runs; None is every task that has what it needs

    @property
    def stages(self) -> tuple[str, ...]:
        """The stages that make its input."""
        sources = [part.stage for part in self.features] + [part.stage for part in self.arrays if part.stage]
        return tuple(dict.fromkeys(sources))

    @property
    def label(self) -> str:
        return f"{self.name} †" if self.needs_annotation else self.name

    @property
    def term(self) -> Term:
        return Term(self.title or self.name, self.about, self.name)

    @property
    def caveats(self) -> str:
        """All that is said of it wherever it is shown."""
        return joined_notes(NEEDS_ANNOTATION if self.needs_annotation else "", self.note)

    @property
    def trains_a_network(self) -> bool:
        return bool(self.backbone or self.network)

    @property
    def code(self) -> list[str]:
        """The names of the classes that it is made of."""
        return [*(self.estimator.classes if self.estimator else ()), *([self.network.name] if self.network else ())]

    def noting(self, note: str) -> Method:
        return replace(self, note=joined_notes(self.note, note))

    def protocols(self, task: str) -> list[str]:
        return [trial.protocol for trial in self.trials or () if trial.task == task]


def with_marks(method: Method, stages: Mapping[str, Stage]) -> Method:
    """Marked for what its input takes from an expert's annotation, through any of the stages behind it."""
    unaided = [part for part in method.features if part.values and {*part.values} <= {*stages[part.stage].unaided}]
    aided = replace(method, features=tuple(part for part in method.features if part not in unaided))
    uses = {stage.annotation for stage in with_needs(stages, aided.stages)} - {"unused"}
    return replace(method, needs_annotation=method.needs_annotation or bool(uses), needs_boxes="boxes" in uses)


@dataclass(frozen=True)
class Protocol:
    """It keeps each value of one column of the samples table on one side of every split."""

    name: str
    kept_apart: str
    tests: Literal["folds", "each value", "a fixed set"] = "folds"


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str
    classes: tuple[str, ...]
    protocols: tuple[str, ...]
    segments: bool
    screening: bool  # its classes are healthy and diseased, in that order
    boxed: bool  # every image has an expert's boxes
    part_of: str | None = None  # the task of which it has some of the images

    @property
    def column(self) -> str:
        return task_column(self.name)


@dataclass(frozen=True, kw_only=True)
class Entrant:
    """A method that is fitted on one data set and tested on another."""

    method: Method
    applied: Method  # the same, on the stages that serve it in the tested set
    trained_on: Task
    tested_on: Task  # with a class for each of `trained_on`, in that order


@dataclass(frozen=True, kw_only=True)
class Transfer:
    """The protocol `external`, seen from the data set that is tested."""

    train: str
    entrants: tuple[Entrant, ...]
    marks: tuple[str, ...]  # the training set's
    skipped: tuple[str, ...]

    @property
    def protocol(self) -> str:
        return external(self.train)

    @property
    def tasks(self) -> tuple[Task, ...]:
        return tuple(dict.fromkeys(entrant.tested_on for entrant in self.entrants))


def external(train: str) -> str:
    return f"external_{train}"


def task_column(task: str) -> str:
    """The column of the samples table with each image's class, or with nothing where it takes no part."""
    return f"task_{task}"
