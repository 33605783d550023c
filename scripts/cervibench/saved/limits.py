"""The range of a model's training pictures, and why a new picture lies outside it. See docs/predict.md."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.features.appearance import LOOK_SIZE, Appearance

FLAG, REASON = "out_of_range", "out_of_range_reason"
UNLIKE, BLURRED, TOO_DARK, TOO_BRIGHT = "unlike the training pictures", "blurred", "too dark", "too bright"
NOT_DESCRIBED = "cannot tell: this model does not describe its training pictures (save the model again)"
TOO_FEW = "cannot tell: this model was trained on too few patients"
REASONS = {UNLIKE, BLURRED, TOO_DARK, TOO_BRIGHT, NOT_DESCRIBED, TOO_FEW}
SEPARATOR = "; "
FEWEST_PATIENTS = 5
BLANK_CONTRAST = 1.0  # about the least difference of colour that the eye can see


@dataclass(frozen=True, kw_only=True)
class Look:
    """A Gaussian over the pictures' looks."""

    mean: tuple[float, ...]
    precision: tuple[tuple[float, ...], ...]

    def __post_init__(self) -> None:
        if np.shape(self.mean) != (LOOK_SIZE,) or np.shape(self.precision) != (LOOK_SIZE, LOOK_SIZE):
            raise ValueError(f"its training pictures are not described by {LOOK_SIZE} statistics")

    def distances(self, looks: Array) -> Array:
        """log(1 + the squared Mahalanobis distance), which is near enough to normal for a prediction limit."""
        offsets = looks - self.mean
        return np.log1p(np.sum(offsets @ self.precision * offsets, axis=-1))


@dataclass(frozen=True, kw_only=True)
class Limits:
    patients: int  # that they rest on
    look: Look
    farthest: float
    most_blur: float
    darkest: float
    brightest: float


def is_blank(picture: Appearance) -> bool:
    return picture.contrast < BLANK_CONTRAST


def reasons(limits: Limits, picture: Appearance) -> list[str]:
    applies = {
        UNLIKE: is_blank(picture) or limits.look.distances(picture.look) > limits.farthest,
        BLURRED: picture.blur > limits.most_blur,
        TOO_DARK: picture.brightness < limits.darkest,
        TOO_BRIGHT: picture.brightness > limits.brightest,
    }
    return [reason for reason, holds in applies.items() if holds]


def range_table(limits: Limits | None, pictures: Iterable[Appearance]) -> pd.DataFrame:
    """A row for each picture. `out_of_range` is missing where the model cannot tell."""
    flags, texts = zip(*(_verdict(limits, picture) for picture in pictures))
    return pd.DataFrame({FLAG: pd.array(flags, "boolean"), REASON: texts})


def range_summary(table: pd.DataFrame) -> str:
    """Of a table with those columns, for the terminal."""
    untold = table.loc[table[FLAG].isna(), REASON]
    sentences = []
    if len(untold) < len(table):
        sentences.append(f"{table[FLAG].sum()} of {len(table)} picture(s) are out of range.")
    if table[FLAG].any():
        sentences.append("Do not rely on their results.")
    if len(untold):
        sentences.append(f"For {len(untold)} picture(s) the range check {untold.iloc[0]}.")
    return " ".join(sentences)


def _verdict(limits: Limits | None, picture: Appearance) -> tuple[bool | None, str]:
    if limits is None:
        return None, NOT_DESCRIBED
    found = reasons(limits, picture)
    if not found and limits.patients < FEWEST_PATIENTS:
        return None, TOO_FEW  # its limits are so wide that keeping within them says nothing
    return bool(found), SEPARATOR.join(found)
