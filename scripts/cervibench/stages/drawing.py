"""An image's picture after any step: from its file, or drawn again where the stage keeps none."""

from collections.abc import Callable, Iterable
from typing import NoReturn

from cervibench.arrays import Array
from cervibench.backbones.anatomy import Anatomy
from cervibench.datasets.summary import ImageFacts
from cervibench.loading import load
from cervibench.paths import DatasetFolder
from cervibench.specs import Stage
from cervibench.stages.sample import Sample
from cervibench.store import read_picture


def _undeclared() -> NoReturn:
    raise AssertionError("the stage does not declare that")


class Pictures:
    def __init__(self, folder: DatasetFolder, stages: Iterable[Stage], facts: ImageFacts) -> None:
        self._folder, self._facts = folder, facts
        self._drawn_by = {step: stage for stage in stages for step in stage.pictures if step not in stage.kept}
        self._found: dict[str, Array] = {}

    def __call__(self, step: str) -> Array:
        if step in self._found:
            return self._found[step]
        if stage := self._drawn_by.get(step):
            drawn = load(stage.function.name)(self.sample(stage), **stage.function.keywords).pictures
            self._found |= {stage.stored(name): picture for name, picture in drawn.items()}
        else:
            self._found[step] = read_picture(self._folder.picture(step, self._facts.image))
        return self._found[step]

    def sample(
        self,
        stage: Stage,
        template: Callable[[], Array] = _undeclared,
        anatomy: Callable[[], Anatomy] = _undeclared,
    ) -> Sample:
        return Sample(self._facts, lambda step: self(stage.stored(step)), template, anatomy)
