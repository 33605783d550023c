"""What the check of a data set finds: the facts that decide which jobs follow."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from cervibench.datasets.listing import Conventions
from cervibench.digest import digest
from cervibench.specs import Column, Modality, Protocol, Stage, Task, Template


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, kw_only=True)
class ImageFacts:
    """What is known of one image without opening it. These are columns of the samples table."""

    image: str
    source_width: int
    source_height: int
    masked: bool
    boxes: tuple[Box, ...]  # in pixels of the working picture
    outline: float  # the annotation's length, in the same pixels
    pixels: str  # a digest
    annotation: str  # a digest


def as_facts(row: Mapping[str, Any]) -> ImageFacts:
    return ImageFacts(**{**row, "boxes": tuple(map(Box._make, row["boxes"]))})


@dataclass(frozen=True)
class ShardContent:
    """Digests of a shard's images."""

    pixels: str
    annotation: str


@dataclass(frozen=True)
class TemplateImage:
    wanted: Template
    image: str
    pixels: str


@dataclass(frozen=True)
class Shard:
    """As much of a data set as one job of a stage depends on."""

    number: int
    pixels: str
    annotation: str | None
    template: TemplateImage | None


@dataclass(frozen=True, kw_only=True)
class Summary:
    source: str  # its kind
    modality: Modality
    annotated: bool
    tasks: tuple[Task, ...]
    untrainable: tuple[Task, ...]  # too small for the folds; they can still test what another data set has taught
    protocols: tuple[Protocol, ...]
    clinical: tuple[Column, ...]
    subgroups: tuple[Column, ...]
    site: Column | None
    headings: tuple[tuple[str, str], ...]  # a sheet's, by what they hold
    finest_labels: str | None  # the column whose classes subdivide every task's
    skipped: tuple[str, ...]  # a reason for each task or protocol that the data cannot support
    marks: tuple[str, ...]  # named on every table and figure
    remarks: tuple[str, ...]
    excluded: tuple[str, ...]
    copies: tuple[tuple[str, str], ...]
    templates: tuple[TemplateImage, ...]
    shards: tuple[ShardContent, ...]
    conventions: Conventions
    digest: str

    @property
    def all_tasks(self) -> tuple[Task, ...]:
        return self.tasks + self.untrainable

    def task(self, name: str) -> Task:
        return next(task for task in self.tasks if task.name == name)

    def template(self, wanted: Template) -> TemplateImage:
        return next(template for template in self.templates if template.wanted.image == wanted.image)

    def shard(self, number: int, stage: Stage, template: TemplateImage | None) -> Shard:
        content = self.shards[number]
        return Shard(number, content.pixels, None if stage.annotation == "unused" else content.annotation, template)

    def protocol(self, name: str) -> Protocol:
        return next(protocol for protocol in self.protocols if protocol.name == name)

    @property
    def segmentation(self) -> Task | None:
        return next((task for task in self.tasks if task.segments), None)


def shard_count(images: int) -> int:
    """A power of two near √images / 6: jobs stay few at any size, and the count seldom changes as images are added."""
    return 1 << max(int(images**0.5 / 6).bit_length() - 1, 0)


def shard_of(image: str, shards: int) -> int:
    return int(digest(image), 16) % shards
