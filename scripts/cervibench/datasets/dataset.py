"""A checked data set, as later jobs read it."""

from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path

import pandas as pd
import pyarrow as pa

from cervibench.arrays import Array
from cervibench.atomic import read_json
from cervibench.datasets.inputs import MethodInputs
from cervibench.datasets.summary import ImageFacts, Summary, as_facts
from cervibench.errors import InputError
from cervibench.paths import DatasetFolder
from cervibench.specs import HELD_OUT, Task
from cervibench.tables import read_frame


class Dataset:
    def __init__(
        self, folder: DatasetFolder, samples: str | Path, summary: str | Path, tables: Iterable[str | Path] = ()
    ) -> None:
        """`tables` are those of the stages that the job reads."""
        self.name, self.folder = folder.name, folder
        self.samples = read_frame(samples)
        self.summary = read_json(summary, Summary)
        self.inputs = MethodInputs(folder, tables, self.samples)
        self._of_task: dict[Task, pd.DataFrame] = {}

    def samples_of(self, task: Task) -> pd.DataFrame:
        """The task's samples outside any fixed test set, with their class number in `truth`.

        The index is the position in `samples`.
        """
        if task not in self._of_task:
            self._of_task[task] = self.labelled(task, ~self.samples[HELD_OUT])
        return self._of_task[task]

    def held_out(self, task: Task) -> pd.DataFrame:
        return self.labelled(task, self.samples[HELD_OUT])

    def labelled(self, task: Task, rows: Array | pd.Series) -> pd.DataFrame:
        """Those of the rows, given as positions or as a mask, that are of one of the task's classes."""
        chosen = self.samples.loc[rows]
        truth = pd.Index(task.classes).get_indexer(chosen[task.column])
        return chosen.assign(truth=truth)[truth >= 0]

    def facts(self, image: str) -> ImageFacts:
        row = self.samples.loc[self.samples["image"] == image, [field.name for field in fields(ImageFacts)]]
        if row.empty:
            sheet = self.folder.file(self.folder.paths.sheet)
            raise InputError(f"{self.name} has no image called {image}; the ids are in {sheet}")
        return as_facts(pa.Table.from_pandas(row, preserve_index=False).to_pylist()[0])

    def picture(self, step: str, image: str) -> Array:
        return self.inputs.picture(step, image)
