"""The SIPaKMeD Pap-smear cells (Plissiti, Dimitrakopoulos, Sfikas, Nikou, Krikoni and Charchanti, 2018)."""

import math
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import Field

from cervibench.claims import Claims
from cervibench.datasets.description import Description
from cervibench.datasets.listing import Entry, Listing, Shape
from cervibench.datasets.source import Source
from cervibench.datasets.unpacked import Unpacked
from cervibench.digest import checksum
from cervibench.errors import InputError, refuse
from cervibench.settings import Count, Section, Settings, Text

Class = Literal["Superficial-Intermediate", "Parabasal", "Metaplastic", "Koilocytotic", "Dyskeratotic"]
CLASSES: tuple[Class, ...] = get_args(Class)
# Metaplastic cells are benign, and so neither.
BINARY = {
    "Superficial-Intermediate": "normal",
    "Parabasal": "normal",
    "Koilocytotic": "abnormal",
    "Dyskeratotic": "abnormal",
}
CELLS = 4049
SHARES = {2: "half", 3: "a third", 4: "a quarter", 5: "a fifth", 10: "a tenth"}

# Cell MM of the cluster NNN, and its outlines. A change here has every archive downloaded again.
CROPPED = re.compile(r"(^|/)CROPPED/\d+_\d+(\.bmp|_nuc\.dat|_cyt\.dat)$")
LOCAL_ADVICE = "`local_data` must hold the five whole archives, as SIPaKMeD/im_CLASS.7z"

DESCRIPTION = Description(
    title="SIPaKMeD",
    about="single Pap-smear cells, labelled by the set's authors. It has no patient ids, "
    "so the clusters that the cells were cut from take the place of patients",
    citation="Plissiti, Dimitrakopoulos, Sfikas, Nikou, Krikoni and Charchanti (2018), ICIP",
    unit="cluster",
)


class Archive(Section):
    size: Count  # in bytes
    sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class Addresses(Section):
    url: Text  # of the folder that holds the archives
    archives: Annotated[dict[Class, Archive], Field(min_length=len(CLASSES))]


def source(settings: Settings, addresses: Addresses, downloads: str) -> Source:
    folder = settings.local_data
    archives = tuple(f"{folder}/SIPaKMeD/{archive_name(label)}" for label in CLASSES) if folder else ()
    return Sipakmed(modality="cytology", location=downloads, fetched=True, local_archives=archives, addresses=addresses)


def archive_name(label: Class) -> str:
    return f"im_{label}.7z"


@dataclass(frozen=True, kw_only=True)
class Sipakmed(Source):
    kind = "sipakmed"
    addresses: Addresses

    def fetch(self, claims: Claims) -> None:
        """A class that is unpacked and unharmed needs no archive."""
        absent = [f"{archive}: no such file" for archive in self.local_archives if not Path(archive).is_file()]
        refuse(absent, advice=f"\n{LOCAL_ADVICE}")

        if self.local_archives:
            for label, archive in zip(CLASSES, self.local_archives, strict=True):
                self._from_local_data(label, Path(archive), claims)
        else:
            for label in CLASSES:
                self._download(label, claims)

    def read(self) -> Listing:
        """No patient ids are published. Numbers restart in each class, so a group is a class and a cluster."""
        listing = Listing(
            tasks={"binary": ["normal", "abnormal"], "grade": list(CLASSES)},
            screening=["binary"],
            marks=["no patient ids: clusters of cells are the groups"],
            remarks=["The benign metaplastic cells are left out of the task binary."],
        )
        repacked = []
        for label in CLASSES:
            cells = self._cells(label)
            receipt = cells.receipt()
            pictures = [cells.folder / name for name in receipt.files if name.endswith(".bmp")]
            listing.entries += [_entry(picture, label, receipt.files) for picture in pictures]
            if receipt.archive != self.addresses.archives[label].sha256:
                repacked.append(label)

        if len(listing.entries) < CELLS:
            listing.marks.append(partial_copy(len(listing.entries)))
        if repacked:
            listing.remarks.append(f"Archives that differ from those in `sources.sipakmed`: {', '.join(repacked)}.")
        listing.remarks.append(_about_outlines(listing.entries))
        return listing

    def _cells(self, label: Class) -> Unpacked:
        return Unpacked(self.folder / label, CROPPED)

    def _from_local_data(self, label: Class, archive: Path, claims: Claims) -> None:
        """Any checksum will do, since copies are repacked or hold only some of the cells."""
        cells, sha256 = self._cells(label), checksum(archive)
        if not cells.keep_if_from(sha256, claims):
            _unpack(cells, archive, sha256, claims, advice=LOCAL_ADVICE)

    def _download(self, label: Class, claims: Claims) -> None:
        """The archive is deleted once it is unpacked, so that the disk holds only one at a time."""
        from cervibench.datasets.download import ADVICE, Downloader, OtherFileError, unfinished

        cells, expected = self._cells(label), self.addresses.archives[label]
        if cells.keep_if_from(expected.sha256, claims):
            return

        archive = self.folder / archive_name(label)
        url = f"{self.addresses.url.rstrip('/')}/{archive.name}"
        setting = f"`sources.sipakmed.archives.{label}`"
        claims.add([archive, unfinished(archive)])
        try:
            Downloader().get_large(url, archive, expected.size, expected.sha256)
        except (OSError, OtherFileError) as error:
            hint = f"\nIf this is the archive that you mean, give its size and sha256 in {setting}."
            problem = f"{url}: {error}{hint if isinstance(error, OtherFileError) else ''}"
            raise InputError(f"SIPaKMeD could not be downloaded.\n  {problem}\n{ADVICE}") from error

        _unpack(cells, archive, expected.sha256, claims, advice=f"check {setting}, or set `local_data`")
        archive.unlink()
        claims.release([archive, unfinished(archive)])


def partial_copy(cells: int) -> str:
    shares = [f"{words}, " for parts, words in SHARES.items() if math.isclose(cells * parts, CELLS, rel_tol=0.02)]
    return f"partial copy: {''.join(shares)}{cells:,} of {CELLS:,} cells"


def _unpack(cells: Unpacked, archive: Path, sha256: str, claims: Claims, advice: str) -> None:
    try:
        cells.fill_from(archive, sha256, claims)
    except InputError:  # about a user's file that is in the way, and not about the archive
        raise
    except ValueError as error:
        raise InputError(f"{archive}: {error}; {advice}") from error


def _entry(picture: Path, label: Class, files: Collection[str]) -> Entry:
    cluster = f"{label}_{picture.stem.partition('_')[0]}"
    entry = Entry(path=str(picture), label=label, patient=cluster, where="", image=f"{label}_{picture.stem}")
    entry.targets = {"grade": label}
    if label in BINARY:
        entry.targets["binary"] = BINARY[label]
    entry.shapes, state = _outlines(picture, files)
    entry.known = {"outlines": state}
    return entry


def _outlines(picture: Path, files: Collection[str]) -> tuple[list[Shape], str]:
    """Both of a cell's outlines and "used", or neither and the reason."""
    from cervibench.datasets.outline_files import UnusableOutlineError, read_outline
    from cervibench.decoding import opened

    nucleus, cell = (picture.with_name(f"{picture.stem}_{part}.dat") for part in ("nuc", "cyt"))
    if nucleus.name not in files or cell.name not in files:
        return [], "missing"
    try:
        with opened(picture) as header:
            size = header.size
        return [Shape(read_outline(nucleus, *size)), Shape(read_outline(cell, *size), cytoplasm=True)], "used"
    except UnusableOutlineError as error:
        return [], str(error)
    except InputError:  # the check names the picture
        return [], "unreadable"


def _about_outlines(entries: list[Entry]) -> str:
    states = Counter(entry.known["outlines"] for entry in entries)
    if states["missing"] == len(entries):
        return "This copy has no outlines, and so no task nucleus."
    return (
        f"Cells without annotation: {states['outside']:,} with an outline that leaves the picture, "
        f"{states['empty']:,} with an empty one, {states['unreadable']:,} with an unreadable one, "
        f"{states['missing']:,} with a missing one."
    )
