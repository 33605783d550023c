"""What every public data set and every way in provides."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from cervibench.claims import Claims
from cervibench.datasets import coco
from cervibench.datasets.columns import Uses, use_columns
from cervibench.datasets.listing import Listing, MaskValues, name_images
from cervibench.digest import digest, file_state
from cervibench.errors import InputError
from cervibench.settings import Label
from cervibench.specs import Modality


@dataclass(frozen=True, kw_only=True)
class Source:
    kind: ClassVar[str]  # by which a study knows its paper's own data

    modality: Modality
    location: str  # a sheet or a folder
    fetched: bool = False  # the rule `fetch` fills `location`
    local_archives: tuple[str, ...] = ()  # what it then unpacks in place of a download
    coco: str | None = None
    mask_values: MaskValues | None = None
    where: tuple[tuple[str, tuple[Label, ...]], ...] = ()
    uses: Uses = Uses()  # noqa: RUF009 (it is frozen)
    note: str | None = None

    def read(self) -> Listing:
        raise NotImplementedError

    def fetch(self, claims: Claims) -> None:
        raise NotImplementedError

    @property
    def folder(self) -> Path:
        return Path(self.location)

    def listing(self) -> Listing:
        """Never raises for bad input: all that is wrong is in the listing's `problems`."""
        listing = Listing()
        try:
            listing = self.read()
            name_images(listing.entries, self.folder)
            listing.mask_values = listing.mask_values or self.mask_values
            if listing.entries:
                use_columns(listing, self.uses)
            if self.coco:
                listing.left_out = [(file, why) for file, why in listing.left_out if Path(file) != Path(self.coco)]
                coco.annotate(listing, Path(self.coco))
        except InputError as error:
            listing.problems.append(str(error))

        if not listing.entries and not listing.problems:
            listing.problems.append(f"{self.location}: no pictures were found")
        if self.note:
            listing.marks.append(self.note)
        listing.entries.sort(key=lambda entry: entry.image)
        return listing


def files_in(listing: Listing) -> list[str]:
    return [path for entry in listing.entries for path in (entry.path, entry.mask) if path]


def fingerprint(listing: Listing) -> str:
    """Changes when the listing or any file in it does."""
    entries = [vars(entry) for entry in listing.entries]
    return digest(vars(listing) | {"entries": entries}, list(map(file_state, files_in(listing))))
