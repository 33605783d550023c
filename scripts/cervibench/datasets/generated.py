"""Phantoms as a data set."""

from dataclasses import dataclass

from cervibench.claims import Claims
from cervibench.datasets.labels import label_tasks
from cervibench.datasets.listing import Listing
from cervibench.datasets.own.sheet import read_sheet
from cervibench.datasets.source import Source
from cervibench.settings import PhantomCounts

SYNTHETIC = "synthetic phantoms, not real images"


@dataclass(frozen=True, kw_only=True)
class Phantoms(Source):
    kind = "phantoms"
    counts: PhantomCounts
    seed: int

    def fetch(self, claims: Claims) -> None:
        from cervibench.datasets import phantoms

        patients, images = self.counts.patients, self.counts.images_per_patient
        claims.add(self.folder / name for name in phantoms.file_names(patients, images))
        phantoms.generate(self.folder, self.modality, patients, images, self.seed)

    def read(self) -> Listing:
        listing = read_sheet(self.folder / "samples.csv", {})
        listing.marks.append(SYNTHETIC)
        label_tasks(listing, ["moderate", "severe"])
        return listing
