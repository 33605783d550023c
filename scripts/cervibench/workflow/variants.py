"""The stages and methods of a study's other readings. A stage that a reading leaves as it is, is shared."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from cervibench.specs import Method, Picture, Stage, Value


class Variants:
    """A changed stage, and each that follows from it, is named after the first reading that needs it."""

    def __init__(self, usual: Iterable[Stage]) -> None:
        self._by_content = {stage: stage for stage in usual}

    @property
    def stages(self) -> list[Stage]:
        return list(self._by_content.values())

    def add(self, reading: str, stages: Iterable[Stage], taken: Collection[str | None] = ()) -> dict[str, Stage]:
        """The stages that serve the reading, by the names under which its study declares them.

        A new one keeps its pictures only if they are `taken` by methods.
        """
        serving: dict[str, Stage] = {}
        for stage in stages:
            needs = [serving[name] for name in stage.needs]
            read = tuple(pair for need in needs for pair in need.renamed if pair[1] in need.pictures)
            content = replace(stage, needs=tuple(need.name for need in needs), renamed=read)
            drawn = tuple((step, f"{step}-{reading}") for step in stage.pictures)
            pictures = tuple(stored for _, stored in drawn)
            variant = replace(content, name=f"{stage.name}-{reading}", pictures=pictures, renamed=read + drawn)
            variant = replace(variant, keeps_pictures=stage.keeps_pictures and stage.name in taken)
            serving[stage.name] = self._by_content.setdefault(content, variant)
        return serving


def on_stages(method: Method, serving: Mapping[str, Stage]) -> Method:
    """The method, reading from the stages that serve its reading."""

    def moved(part: Picture | Value) -> Picture | Value:
        if not part.stage or part.stage not in serving:
            return part
        stage = serving[part.stage]
        return Value(part.name, stage.name) if isinstance(part, Value) else Picture(stage.stored(part.step), stage.name)

    features = [
        replace(part, stage=serving[part.stage].name) if part.stage in serving else part for part in method.features
    ]
    return replace(method, features=tuple(features), arrays=tuple(map(moved, method.arrays)))
