"""Applying a saved model to images, through the same stages as the pipeline's."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import pandas as pd

from cervibench.arrays import Array
from cervibench.atomic import write_bytes
from cervibench.backbones.frozen import FrozenNetwork
from cervibench.datasets.columns import values_of
from cervibench.datasets.inputs import MethodInputs
from cervibench.datasets.intake import take_in
from cervibench.datasets.listing import Entry
from cervibench.datasets.summary import ImageFacts
from cervibench.errors import InputError, refuse
from cervibench.features.appearance import Appearance, appearance
from cervibench.models.build import class_scores
from cervibench.paths import DatasetFolder, Paths
from cervibench.saved.model import SavedModel
from cervibench.specs import ORIGINAL, Stage
from cervibench.stages.applying import run_stages
from cervibench.store import read_picture

THREADS = int(os.environ.get("OMP_NUM_THREADS", "").partition(",")[0] or os.process_cpu_count() or 1)


@contextmanager
def applied(saved: SavedModel, entries: Sequence[Entry]) -> Iterator[Application]:
    """The intermediate files last as long as the block."""
    with tempfile.TemporaryDirectory() as scratch:
        yield Application(saved, entries, DatasetFolder(Paths(scratch), "new"))


class Application:
    def __init__(self, saved: SavedModel, entries: Sequence[Entry], folder: DatasetFolder) -> None:
        self.saved, self.about, self._folder = saved, saved.about, folder
        self.images = [entry.image for entry in entries]

        clinical = {column.stored: values_of(column, entries) for column in self.about.method.clinical}
        self.facts = self._ingest(entries)
        tables = self._run_stages()
        self.inputs = MethodInputs(folder, tables, pd.DataFrame({"image": self.images, **clinical}, dtype=object))
        self._X = self.inputs.of(self.about.method, self.images)

    @cached_property
    def scores(self) -> Array:
        return class_scores(self.saved.estimator, self._X, len(self.about.classes))

    def appearances(self) -> Iterator[Appearance]:
        return (appearance(read_picture(self._folder.picture(ORIGINAL, image))) for image in self.images)

    def masks(self) -> Iterator[tuple[int, Array]]:
        """(position, mask) from the estimator if it segments, or else from a stage."""
        if hasattr(self.saved.estimator, "segment"):
            yield from enumerate(self.saved.estimator.segment(self._X))
            return
        for stage in self.about.stages:
            for position, image in enumerate(self.images):
                if self._outlines(stage, position):
                    yield position, self.inputs.picture(stage.pictures[0], image) > 0

    def _outlines(self, stage: Stage, position: int) -> bool:
        if stage.outlines == "positive images" and self.about.screening:
            return self.scores[position].argmax() == 1
        return stage.outlines != "nothing"

    def _ingest(self, entries: Sequence[Entry]) -> list[ImageFacts]:
        method = self.about.method
        intake = take_in(entries, self._folder, self.about.longest_side, self.about.conventions, THREADS)
        problems = [message for _, message in intake.unreadable] + intake.ambiguous
        for entry, found in intake.readable:
            if method.needs_boxes and not found.facts.boxes:
                problems.append(f"{entry.path}: this method needs an expert's box; give a sheet with boxes or masks")
        refuse(problems)

        facts = [found.facts for _, found in intake.readable]
        if method.needs_annotation and not any(found.boxes for found in facts):
            raise InputError("this method needs an expert's annotation; give a sheet with boxes or masks")
        return facts

    def _run_stages(self) -> list[Path]:
        about = self.about
        templates = {stage: self._folder.picture("template", stage) for stage in self.saved.templates}
        for stage, file in templates.items():
            write_bytes(file, self.saved.templates[stage])
        networks = {weights.backbone: FrozenNetwork(weights, "cpu", THREADS) for weights in about.weights}
        return run_stages(about.method, about.stages, self._folder, self.facts, networks=networks, templates=templates)
