"""Running a method's stages on pictures that belong to no data set."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from cervibench.backbones.anatomy import Network
from cervibench.datasets.summary import ImageFacts
from cervibench.errors import InputError
from cervibench.paths import DatasetFolder
from cervibench.specs import Method, Stage
from cervibench.stages.runner import Runner
from cervibench.tables import write_values


def run_stages(
    method: Method,
    stages: Sequence[Stage],
    folder: DatasetFolder,
    images: Sequence[ImageFacts],
    *,
    networks: Mapping[str, Network],
    templates: Mapping[str, Path],
) -> list[Path]:
    """On the originals in `folder`. Each stage comes after its needs. Returns their tables."""
    stages = [replace(stage, keeps_pictures=stage.name in method.stages) for stage in stages]
    tables = []
    for stage in stages:
        runner = Runner(
            stage, folder, stages, template=templates.get(stage.name), network=networks.get(stage.backbone or "")
        )
        if not all(map(runner.applies_to, images)):
            raise InputError(f"the stage {stage.name} needs an expert's box; give a sheet with boxes or masks")
        if stage.leaves_files:
            tables.append(folder.file(folder.paths.table(stage), stage=stage.name))
            write_values(tables[-1], [runner.table_part(images)])
    return tables
