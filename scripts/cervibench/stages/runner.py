"""Running a stage on each image, unless its files are whole and its pixels, settings and code are unchanged."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import batched, islice
from pathlib import Path

import numpy as np

from cervibench.arrays import Array
from cervibench.backbones.anatomy import Anatomy, Network
from cervibench.datasets.summary import ImageFacts
from cervibench.digest import digest, size_and_time
from cervibench.errors import DamagedFileError, InputError
from cervibench.loading import load
from cervibench.paths import DatasetFolder
from cervibench.specs import ORIGINAL, Stage
from cervibench.stages.drawing import Pictures
from cervibench.stages.sample import Outcome, Sample
from cervibench.store import read_arrays, read_picture, write_arrays, write_picture

Values = dict[str, Array]
RESERVED = {"image", "format_version", "file", "allow_pickle"}


@dataclass(frozen=True)
class Runner:
    stage: Stage
    folder: DatasetFolder
    earlier: Sequence[Stage] = ()  # all that it needs, at any remove
    key: str = ""  # stands for all that the values depend on, but the image itself
    template: Path | None = None
    network: Network | None = None

    def applies_to(self, facts: ImageFacts) -> bool:
        return self.stage.annotation != "boxes" or bool(facts.boxes)

    def files(self, image: str) -> list[Path]:
        return [self._values_file(image), *self._pictures(image).values()]

    def table_part(self, images: Iterable[ImageFacts], announce: bool = False) -> Values:
        """Bring the images' files up to date. Returns `image` and, per value of the table, a row per image."""
        results: dict[str, Values] = {}
        for some in batched(images, self.network.at_a_time if self.network else 1, strict=False):
            found = self._current(some, announce)
            results |= {image: _for_table(values) for image, values in found.items()}

        layouts = {tuple((name, value.shape) for name, value in values.items()) for values in results.values()}
        if len(layouts) > 1:
            raise InputError(f"the stage {self.stage.name} gives different names or lengths for different images")
        names = next(iter(results.values()), {})
        stacked = {name: np.stack([values[name] for values in results.values()]) for name in names}
        return {"image": np.array(list(results), str), **stacked}

    def _current(self, images: Sequence[ImageFacts], announce: bool) -> dict[str, Values]:
        found: dict[str, Values] = {}
        for facts in images:
            with suppress(DamagedFileError):
                found[facts.image] = read_arrays(self._values_file(facts.image), self._image_key(facts))

        missing = [facts for facts in images if facts.image not in found]
        for facts in missing if announce else ():
            print("computing", facts.image)
        for facts, outcome in zip(missing, self._outcomes(missing)):
            found[facts.image] = self._store(facts, outcome)
        return {facts.image: found[facts.image] for facts in images}

    def _store(self, facts: ImageFacts, outcome: Outcome) -> Values:
        values = {name: np.asarray(value) for name, value in outcome.values.items()}
        if wrong := [name for name, value in values.items() if not np.isfinite(value).all()]:
            raise InputError(f"the stage {self.stage.name} gives values that are not finite for {facts.image}: {wrong}")

        path = self._values_file(facts.image)
        path.unlink(missing_ok=True)  # or an interruption could leave new pictures under the old key
        drawn = {self.stage.stored(step): picture for step, picture in outcome.pictures.items()}
        for step, file in self._pictures(facts.image).items():
            write_picture(file, drawn[step])
        write_arrays(path, values, self._image_key(facts))
        return values

    def _outcomes(self, images: Sequence[ImageFacts]) -> list[Outcome]:
        function, samples = self.stage.function, list(map(self._sample, images))
        if self.stage.own:
            return list(map(self._own_outcome, samples))
        results = [load(function.name)(sample, **function.keywords) for sample in samples]
        if not (self.network and results):
            return results

        pictures = [picture for viewing in results for picture in viewing.pictures]
        seen = iter(self.network.embed(pictures, results[0].depths))
        return [viewing.describe(list(islice(seen, len(viewing.pictures)))) for viewing in results]

    def _own_outcome(self, sample: Sample) -> Outcome:
        function = self.stage.function
        result = load(function.name)(sample.picture(ORIGINAL), **function.keywords)
        named = result if isinstance(result, Mapping) else {"values": result}
        if taken := RESERVED & set(named):
            raise InputError(f"{function.name} may not call a feature {taken.pop()}")
        values = {str(name): np.asarray(value, np.float64) for name, value in named.items()}
        return Outcome({name: value.ravel() if value.ndim else value for name, value in values.items()})

    def _sample(self, facts: ImageFacts) -> Sample:
        pictures = Pictures(self.folder, self.earlier, facts)
        return pictures.sample(self.stage, lambda: self._template_picture, self._anatomy)

    def _image_key(self, facts: ImageFacts) -> str:
        """It holds the state of the image's pictures, so one that was changed or lost is drawn again."""
        annotation = None if self.stage.annotation == "unused" else facts.annotation
        pictures = list(map(size_and_time, self._pictures(facts.image).values()))
        return digest(self.key, facts.pixels, annotation, pictures)

    def _values_file(self, image: str) -> Path:
        file = self.folder.picture_values if self.stage.pictures else self.folder.features
        return file(self.stage.name, image)

    def _pictures(self, image: str) -> dict[str, Path]:
        return {step: self.folder.picture(step, image) for step in self.stage.kept}

    def _anatomy(self) -> Anatomy:
        assert self.network, "the stage declares no backbone"
        return self.network.anatomy

    @cached_property
    def _template_picture(self) -> Array:
        assert self.template, "the stage declares no template"
        return read_picture(self.template)


def _for_table(values: Values) -> Values:
    return {name: value for name, value in values.items() if value.ndim < 2}
