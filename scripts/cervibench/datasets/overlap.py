"""What a tested data set shares with the one that a method is trained on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cervibench.datasets.copies import find_copies, merge
from cervibench.datasets.dataset import Dataset
from cervibench.datasets.ingest import working_files
from cervibench.datasets.spelling import likeness
from cervibench.specs import HAS_PATIENT_ID, ORIGINAL, Task
from cervibench.store import read_arrays


@dataclass(frozen=True, kw_only=True)
class Overlap:
    train: str
    copies: tuple[tuple[str, str], ...]  # a tested image, and a training image of which it is a copy
    common_ids: int  # patient ids that stand in both
    same_patients: bool | None  # whether those are the same people, if that is known
    left_out: tuple[str, ...]  # the tested images of every group that is in both

    def tested(self, data: Dataset, task: Task) -> pd.DataFrame:
        samples = data.samples_of(task)
        return samples[~samples["image"].isin(self.left_out)]

    @property
    def marks(self) -> list[str]:
        """Named on every figure of the test, since it is our guess."""
        guessed = self.common_ids and self.same_patients is None
        return (
            [f"{self.common_ids:,} patient ids are also in {self.train}, and taken for other people"] if guessed else []
        )

    def remarks(self) -> list[str]:
        remarks = [f"No picture is also in {self.train}."]
        if self.copies:
            remarks = [f"It has {len(self.copies):,} of its pictures also in {self.train}, exact or changed."]
        if self.common_ids:
            people = "the same" if self.same_patients else "other"
            remarks.append(
                f"{self.common_ids:,} patient ids are also in {self.train}, and are taken for {people} people; "
                "`same_patients` under `external` decides."
            )
        if self.left_out:
            remarks.append(f"The {len(self.left_out):,} images of the shared patients are left out of that test.")
        return remarks

    def account(self, dataset: str) -> list[str]:
        pairs = [f"- {image} is {other} of {self.train}" for image, other in self.copies]
        return [f"Testing on {dataset} what {self.train} has taught", *self.remarks(), *pairs]


def find_overlap(training: Dataset, testing: Dataset, same_patients: bool | None) -> Overlap:
    images = [(data, image) for data in (training, testing) for image in data.samples["image"]]
    pairs = find_copies(
        pixels=[*training.samples["pixels"], *testing.samples["pixels"]],
        signatures=np.stack(
            [read_arrays(working_files(data.folder, image).facts)["signature"] for data, image in images]
        ),
        picture=lambda position: images[position][0].picture(ORIGINAL, images[position][1]),
    )
    # A set of copies is named after its first member, which is a training image if it has one.
    firsts = map(int, merge([f"{position:09}" for position in range(len(images))], pairs))
    count = len(training.samples)
    copies = {images[at][1]: images[first][1] for at, first in enumerate(firsts) if first < count <= at}

    samples = testing.samples
    trained = set(map(likeness, training.samples["patient"][training.samples[HAS_PATIENT_ID]]))
    common = samples[HAS_PATIENT_ID] & samples["patient"].map(lambda patient: likeness(patient) in trained)
    shared = samples["image"].isin(copies) | (common & bool(same_patients))
    return Overlap(
        train=training.name,
        copies=tuple(copies.items()),
        common_ids=samples["patient"][common].nunique(),
        same_patients=same_patients,
        left_out=tuple(samples["image"][samples["group"].isin(samples["group"][shared])]),
    )
