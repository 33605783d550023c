"""What estimators are given: matrices of features, and each image's arrays."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.datasets.spelling import label_key
from cervibench.paths import DatasetFolder
from cervibench.specs import EXPERT, Column, Features, Method, Picture, Value
from cervibench.store import read_arrays, read_picture
from cervibench.tables import read_frame, read_values

HELD = 1000  # files of each kind stay in memory


class LazyArray:
    """An array that is read when `np.asarray` asks for it, so a data set need not fit in memory."""

    def __init__(self, read: Callable[[], Array]) -> None:
        self._read = read

    def __array__(self, dtype: object = None, copy: bool | None = None) -> Array:
        return self._read().copy() if copy else self._read()


def encoded(columns: Sequence[Column], sheet: pd.DataFrame) -> pd.DataFrame:
    """A number as it is, and a category as a 0 or 1 for each level. A gap, or an unknown category, is NaN."""
    numbers = {}
    for column in columns:
        values = sheet[column.stored]
        if not column.levels:
            numbers[column.name] = values.astype(float)
            continue
        keys, levels = values.map(label_key, na_action="ignore"), list(map(label_key, column.levels))
        for level, key in zip(column.levels, levels):
            numbers[f"{column.name}={level}"] = (keys == key).astype(float).where(keys.isin(levels))
    return pd.DataFrame(numbers)


class MethodInputs:
    def __init__(self, folder: DatasetFolder, tables: Iterable[str | Path], sheet: pd.DataFrame) -> None:
        """`sheet` has the column `image`, and the clinical ones."""
        self._folder, self._sheet = folder, sheet
        self._tables = {Path(table).stem: table for table in tables}
        self._values = cache(read_values)
        self._pictures = lru_cache(HELD)(read_picture)
        self._masks = lru_cache(HELD)(read_picture)
        self._arrays = lru_cache(HELD)(read_arrays)
        self._lazy = cache(self._new_lazy)  # the same object each time, which lets an estimator know it again

    def of(self, method: Method, images: Sequence[str]) -> Array:
        """A row per image: of numbers, or of an array for each of the method's `arrays`."""
        if not method.arrays:
            blocks = self._blocks(method.features, images)
            return np.column_stack([*blocks, self.clinical(method.clinical, images)] if method.clinical else blocks)
        columns = [[self._lazy(part, image) for image in images] for part in method.arrays]
        cells = zip(*columns, self.clinical(method.clinical, images)) if method.clinical else zip(*columns)
        width = len(columns) + bool(method.clinical)
        return np.fromiter(chain.from_iterable(cells), object).reshape(len(images), width)

    def clinical(self, columns: Sequence[Column], images: Sequence[str]) -> Array:
        return encoded(columns, self._sheet.set_index("image").loc[list(images)]).to_numpy()

    def expert_masks(self, images: Iterable[str], masked: Iterable[bool]) -> Array:
        """None for an image that has no mask."""
        pairs = zip(images, masked)
        return np.fromiter((self._lazy(Picture(EXPERT), image) if has else None for image, has in pairs), object)

    def matrix(self, features: Iterable[Features], images: Sequence[str]) -> Array:
        return np.column_stack(self._blocks(features, images))

    def _blocks(self, features: Iterable[Features], images: Sequence[str]) -> list[Array]:
        blocks = []
        for wanted in features:
            values = self._values(self._tables[wanted.stage])
            position = {image: row for row, image in enumerate(values["image"])}
            rows = [position[image] for image in images]
            blocks += [values[name][rows] for name in wanted.values or list(values)[1:]]
        return blocks

    def table(self, stage: str) -> pd.DataFrame:
        return read_frame(self._tables[stage]).set_index("image")

    def picture(self, step: str, image: str) -> Array:
        return self._pictures(self._folder.picture(step, image))

    def _new_lazy(self, part: Picture | Value, image: str) -> LazyArray:
        if isinstance(part, Value):
            path = self._folder.features(part.stage, image)
            return LazyArray(lambda: self._arrays(path)[part.name])
        read = self._masks if part.step == EXPERT else self._pictures
        return LazyArray(partial(read, self._folder.picture(part.step, image)))
