"""What a saved model holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from cervibench.arrays import Array
from cervibench.code_version import CodeVersion, code_version
from cervibench.datasets.listing import Conventions
from cervibench.saved.limits import Limits
from cervibench.specs import Method, Modality, Stage, Weights


@dataclass(frozen=True, kw_only=True)
class Origin:
    dataset: str
    modality: Modality
    digest: str
    marks: tuple[str, ...]
    headings: tuple[tuple[str, str], ...] = ()  # its sheet's, by what they hold
    pictures: tuple[str, ...] = ()  # digests of the training pictures' pixels


@dataclass(frozen=True, kw_only=True)
class Description:
    """The file model.json, without its format version."""

    task: str
    classes: tuple[str, ...]
    labels: tuple[tuple[str, str], ...] = ()  # the training labels, each with its class
    screening: bool
    method: Method
    stages: tuple[Stage, ...]  # each after its needs
    weights: tuple[Weights, ...]
    longest_side: int
    seed: int
    trained_on: Origin
    conventions: Conventions  # by which its training files were read
    thresholds: tuple[tuple[str, float], ...] = ()  # by operating point
    limits: Limits | None = None  # of its training pictures; format 1 has none
    returns_prior: bool = False  # its scores do not depend on the picture
    code: CodeVersion | None = None  # of `code_names`, when it was saved
    own_code: str | None = None  # the same for the user's functions alone, without their libraries

    def code_names(self) -> list[str]:
        return ["cervibench.saved.application", *self.method.code, *(stage.function.name for stage in self.stages)]

    def own_functions(self) -> list[str]:
        network = [self.method.network.name] if self.method.network else []
        return [*(stage.function.name for stage in self.stages if stage.own), *network]

    def own_code_now(self) -> str:
        return code_version(*self.own_functions()).source


@dataclass(frozen=True, kw_only=True)
class SavedModel:
    about: Description
    estimator: Any
    templates: Mapping[str, bytes]  # PNG files, by stage
    probes: tuple[bytes, ...] = ()  # generated PNG files
    expected: Mapping[str, Array] = field(default_factory=dict)  # what the model made of those when it was saved
