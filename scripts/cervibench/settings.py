"""The settings that belong to no study or public data set. config/config.yaml holds the defaults."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_serializer, model_validator

from cervibench.specs import LEAK_FREE, Device, Modality, Precision

Count = Annotated[int, Field(ge=1)]
Several = Annotated[int, Field(ge=2)]
Length = Annotated[int, Field(ge=3)]
Side = Annotated[int, Field(ge=32)]
Amount = Annotated[float, Field(gt=0)]
Byte = Annotated[int, Field(ge=0, le=255)]
Levels = Annotated[int, Field(ge=2, le=256)]
Angle = Literal[0, 45, 90, 135]
Text = Annotated[str, Field(min_length=1)]
Name = Annotated[str, Field(pattern="^[A-Za-z0-9][A-Za-z0-9_-]*$")]
CodeName = Annotated[str, Field(pattern="^.+:[A-Za-z_][A-Za-z0-9_]*$")]
Label = str | int | float | bool
Labels = Annotated[tuple[Label, ...], Field(min_length=1)]
MaskValue = int | str | tuple[int, ...]  # a number, a colour, or a COCO category
OneOrMore = int | str | tuple[MaskValue, ...]
Role = Literal["image", "label", "patient", "mask", "x", "y", "width", "height"]

# Marks a setting that can hold a path or an image's name, and so is left out of an anonymous report.
IDENTIFYING = "identifying"


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, defer_build=True)


class MaskMeanings(Section):
    region: OneOrMore | None = None
    cytoplasm: OneOrMore | None = None
    ground: OneOrMore | None = None

    @model_validator(mode="after")
    def _names_one_side(self) -> Self:
        if (self.region is None) == (self.ground is None):
            raise ValueError("give exactly one of region, ground")
        return self


def _as_several(values: Any) -> Any:
    return tuple(values) if isinstance(values, list | tuple) else values if values is None else (values,)


OneOrMoreLabels = Annotated[Labels, BeforeValidator(_as_several)]
Headings = Annotated[tuple[Text, ...], BeforeValidator(_as_several)]


class Holdout(Section):
    column: Text = "split"
    test: OneOrMoreLabels = ("test",)


class OwnData(Section):
    samples: Text | None = None
    folder: Text | None = None
    iarc: Text | None = None
    patient_pattern: Text | None = None
    coco: Text | None = None
    modality: Modality | None = None
    columns: dict[Role, Text | None] = {}
    where: dict[Text, OneOrMoreLabels] = {}
    positive: OneOrMoreLabels | None = None
    negative: OneOrMoreLabels | None = None
    mask_values: MaskMeanings | None = None
    clinical: Headings = ()
    subgroups: Headings = ()
    site: Text | None = None
    holdout: Holdout | None = None
    note: Text | None = None

    @model_validator(mode="after")
    def _has_one_way_in(self) -> Self:
        if sum(way is not None for way in (self.samples, self.folder, self.iarc)) != 1:
            raise ValueError("give exactly one of samples, folder, iarc")
        if not self.iarc and not self.modality:
            raise ValueError("give its modality: colposcopy or cytology")
        if self.patient_pattern and not self.folder:
            raise ValueError("patient_pattern needs folder")
        if self.columns and not self.samples:
            raise ValueError("columns needs samples")
        if self.negative and not self.positive:
            raise ValueError("negative needs positive")
        return self


class OwnFeatures(Section):
    function: CodeName
    settings: dict[str, Any] = {}


class Backbone(Section):
    """The long form of an entry of `backbones`."""

    model: Text
    revision: Text | None = None
    size: Side | None = None
    mean: tuple[float, float, float] | None = None
    std: tuple[Amount, Amount, Amount] | None = None

    @property
    def location(self) -> str:
        """As the short form gives it."""
        return f"{self.model}@{self.revision}" if self.revision else self.model

    @property
    def normalisation(self) -> dict[str, Any]:
        """What takes the place of the network's own."""
        return {name: value for name, value in self if name in ("mean", "std") and value}

    @model_serializer(mode="wrap")
    def _as_it_was_given(self, in_long_form: Callable[[Self], Any]) -> Any:
        return self.model if self.model_fields_set == {"model"} else in_long_form(self)


def _in_long_form(entry: Any) -> Any:
    if isinstance(entry, dict):
        return {name: tuple(value) if isinstance(value, list) else value for name, value in entry.items()}
    return {"model": entry}


class Training(Section):
    epochs: Count = 30
    patience: Count | None = 5
    batch_size: Several = 16
    learning_rate: Amount | None = None  # by the kind of network
    head_learning_rate: Amount = 0.001
    side: Side = 224
    augment: bool = True


class OwnMethod(Section):
    features: Annotated[tuple[Name, ...], Field(min_length=1)] | None = None
    estimator: CodeName | None = None
    finetune: Text | None = None  # an entry of `backbones`, or a torch module as file.py:name
    epochs: Count | None = None  # short for that of `training`
    training: Training = Training()
    settings: dict[str, Any] = {}
    scale: bool = True
    predictions: Text | dict[Name, Text] | None = None  # by protocol; one file is of leak_free
    dataset: Name | None = None
    task: Name | None = None
    needs_annotation: bool = False

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(map(bool, [self.estimator, self.finetune, self.predictions])) != 1:
            raise ValueError("give exactly one of estimator, finetune, predictions")
        if (self.epochs or self.training != Training()) and not self.finetune:
            raise ValueError("epochs and training need finetune")
        if self.epochs and "epochs" in self.training.model_fields_set:
            raise ValueError("epochs stands both here and under training")
        if self.finetune and self.settings and ":" not in self.finetune:
            raise ValueError("settings are for a module of your own; the schedule goes under training")
        if bool(self.estimator) != bool(self.features):
            raise ValueError("estimator and features go together")
        if self.predictions and not (self.dataset and self.task):
            raise ValueError("predictions needs dataset and task")
        return self

    @property
    def schedule(self) -> Training:
        return self.training.model_copy(update={"epochs": self.epochs or self.training.epochs})

    @property
    def files(self) -> dict[str, str]:
        """Those of `predictions`, by protocol."""
        return {LEAK_FREE: self.predictions} if isinstance(self.predictions, str) else self.predictions or {}


class External(Section):
    train: Name
    test: Name
    same_patients: bool | None = None  # whether an id that stands in both means one person


class Explain(Section):
    methods: tuple[Name, ...]


def _without_titles(methods: Any) -> Any:
    return dict.fromkeys(methods) if isinstance(methods, list) else methods


class Manuscript(Section):
    methods: Annotated[
        dict[Name, Text | None],
        BeforeValidator(_without_titles, json_schema_input_type=list[Name] | dict[Name, Text | None]),
    ]
    names: dict[Name, Text]  # of data sets and tasks


class LearningCurve(Section):
    methods: tuple[Name, ...]
    shares: Annotated[tuple[Annotated[float, Field(gt=0, le=1)], ...], Field(min_length=2)]


class LongestSide(Section):
    colposcopy: Side
    cytology: Side

    def of(self, modality: Modality) -> int:
        return self.colposcopy if modality == "colposcopy" else self.cytology


class Evaluation(Section):
    folds: Several
    repeats: Count
    comparison_repeats: Count
    inner_folds: Several
    resamples: Annotated[int, Field(ge=100)]


class Weighted(Section):
    class_weight: Literal["balanced"] | dict[str, Amount] | None


class Logistic(Weighted):
    C: Amount


class SVM(Weighted):
    C: Amount
    gamma: Amount | Literal["scale"]


class KNN(Weighted):
    n_neighbors: Count


class Classifiers(Section):
    logistic: Logistic
    svm: SVM
    knn: KNN


class PhantomCounts(Section):
    patients: Annotated[int, Field(ge=6)]
    images_per_patient: Count


class OtherReading(Section):
    """Another way to read a paper, as changes to its study's settings."""

    about: Text | None = None
    settings: dict[str, Any]


class StudySection(Section):
    readings: Annotated[dict[Name, OtherReading | None] | None, IDENTIFYING] = None


class Settings(Section):
    """`workflow.configuration` adds a section for each study, and the addresses of each public data set."""

    use: Annotated[tuple[Name, ...], Field(min_length=1)] | None
    studies: tuple[str, ...]
    results_dir: Annotated[Text, IDENTIFYING]
    local_data: Annotated[str | None, IDENTIFYING]
    seed: Annotated[int, Field(ge=0, le=1_000_000_000)]
    datasets: Annotated[dict[Name, OwnData], IDENTIFYING]
    features: Annotated[dict[Name, OwnFeatures], IDENTIFYING]
    methods: Annotated[dict[Name, OwnMethod], IDENTIFYING]
    external: tuple[External, ...]
    learning_curve: LearningCurve
    explain: Explain
    manuscript: Annotated[Manuscript, IDENTIFYING]
    keep_pictures: bool
    exclude_unreadable: bool
    anonymous_report: bool
    longest_side: LongestSide
    evaluation: Evaluation
    classifiers: Classifiers
    backbones: Annotated[
        dict[Name, Annotated[Backbone, BeforeValidator(_in_long_form, json_schema_input_type=Text | Backbone)]],
        IDENTIFYING,
    ]
    device: Device
    precision: Precision
    phantoms: PhantomCounts
    sources: Annotated[Section, IDENTIFYING]


def without_names(section: BaseModel) -> dict[str, Any]:
    """The settings as plain data, less those that are identifying."""
    shown = {}
    for name, value in section.model_dump(mode="json").items():
        if IDENTIFYING not in type(section).model_fields[name].metadata:
            inner = getattr(section, name)
            shown[name] = without_names(inner) if isinstance(inner, BaseModel) else value
    return shown
