"""Running a stage on one image, unless its files are whole and its pixels, settings and code are unchanged."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from cervibench.arrays import Array
from cervibench.datasets.summary import ImageFacts
from cervibench.digest import digest, size_and_time
from cervibench.errors import DamagedFileError, InputError
from cervibench.loading import load
from cervibench.paths import DatasetFolder
from cervibench.specs import ORIGINAL, Stage
from cervibench.stages.sample import Outcome, Sample
from cervibench.store import read_arrays, read_picture, write_arrays, write_picture

Values = dict[str, Array]
RESERVED = {"image", "format_version", "file", "allow_pickle"}


@dataclass(frozen=True)
class Runner:
    stage: Stage
    folder: DatasetFolder
    key: str = ""  # stands for all that the values depend on, but the image itself
    template: Path | None = None
    embed: Callable[[Array], Values] | None = None

    def applies_to(self, facts: ImageFacts) -> bool:
        return self.stage.annotation != "boxes" or bool(facts.boxes)

    def files(self, image: str) -> list[Path]:
        return [self._values_file(image), *self._pictures(image).values()]

    def table_part(self, images: Iterable[ImageFacts], announce: bool = False) -> Values:
        """Bring the images' files up to date. Returns `image` and, per value of the table, a row per image."""
        results = {facts.image: self._table_values(facts, announce) for facts in images}
        layouts = {tuple((name, value.shape) for name, value in values.items()) for values in results.values()}
        if len(layouts) > 1:
            raise InputError(f"the stage {self.stage.name} gives different names or lengths for different images")
        names = next(iter(results.values()), {})
        stacked = {name: np.stack([values[name] for values in results.values()]) for name in names}
        return {"image": np.array(list(results), str), **stacked}

    def _table_values(self, facts: ImageFacts, announce: bool) -> Values:
        values = self._stored(facts)
        if values is None:
            if announce:
                print("computing", facts.image)
            values = self._compute_and_store(facts)
        return {name: value for name, value in values.items() if value.ndim < 2}

    def _stored(self, facts: ImageFacts) -> Values | None:
        with suppress(DamagedFileError):
            return read_arrays(self._values_file(facts.image), self._image_key(facts))
        return None

    def _compute_and_store(self, facts: ImageFacts) -> Values:
        outcome = self._outcome(facts)
        values = {name: np.asarray(value) for name, value in outcome.values.items()}
        if wrong := [name for name, value in values.items() if not np.isfinite(value).all()]:
            raise InputError(f"the stage {self.stage.name} gives values that are not finite for {facts.image}: {wrong}")

        path = self._values_file(facts.image)
        path.unlink(missing_ok=True)  # or an interruption could leave new pictures under the old key
        for step, picture in outcome.pictures.items():
            write_picture(self._pictures(facts.image)[self.stage.stored(step)], picture)
        write_arrays(path, values, self._image_key(facts))
        return values

    def _outcome(self, facts: ImageFacts) -> Outcome:
        picture = cache(lambda step: read_picture(self.folder.picture(self.stage.stored(step), facts.image)))
        function = self.stage.function
        if not self.stage.own:
            sample = Sample(facts, picture, lambda: self._template_picture, self.embed or _no_backbone)
            return load(function.name)(sample, **function.keywords)

        result = load(function.name)(picture(ORIGINAL), **function.keywords)
        named = result if isinstance(result, Mapping) else {"values": result}
        if taken := RESERVED & set(named):
            raise InputError(f"{function.name} may not call a feature {taken.pop()}")
        values = {str(name): np.asarray(value, np.float64) for name, value in named.items()}
        return Outcome({name: value.ravel() if value.ndim else value for name, value in values.items()})

    def _image_key(self, facts: ImageFacts) -> str:
        """It holds the state of the image's pictures, so one that was changed or lost is drawn again."""
        annotation = None if self.stage.annotation == "unused" else facts.annotation
        pictures = list(map(size_and_time, self._pictures(facts.image).values()))
        return digest(self.key, facts.pixels, annotation, pictures)

    def _values_file(self, image: str) -> Path:
        file = self.folder.picture_values if self.stage.pictures else self.folder.features
        return file(self.stage.name, image)

    def _pictures(self, image: str) -> dict[str, Path]:
        return {step: self.folder.picture(step, image) for step in self.stage.pictures}

    @cached_property
    def _template_picture(self) -> Array:
        assert self.template, "the stage declares no template"
        return read_picture(self.template)


def _no_backbone(rgb: Array) -> Values:
    raise AssertionError("the stage declares no backbone")
