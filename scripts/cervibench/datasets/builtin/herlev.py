"""The Herlev Pap-smear cells (Jantzen, Norup, Dounias and Bjerregaard, 2005)."""

import hashlib
import re
import zipfile
import zlib
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import Annotated

from pydantic import Field

from cervibench.atomic import write_bytes
from cervibench.claims import Claims
from cervibench.datasets.description import Description
from cervibench.datasets.listing import Entry, Listing, MaskValues
from cervibench.datasets.source import Source
from cervibench.errors import InputError
from cervibench.settings import Settings, Text
from cervibench.specs import Protocol
from cervibench.wording import Term

NORMAL = ["normal_superficiel", "normal_intermediate", "normal_columnar"]
ABNORMAL = ["light_dysplastic", "moderate_dysplastic", "severe_dysplastic", "carcinoma_in_situ"]
COLOURS = MaskValues(region=((0, 0, 255),), cytoplasm=((0, 0, 128),))
NEW_DAY = 6 * 3600

ARCHIVE = "smear2005.zip"
PICTURE_NAME = re.compile(r"(\d+-\d+-\d+)(-d)?\.bmp", re.IGNORECASE)
# SHA-256 of the sorted lines "CLASS/NAME SHA256" of the 1,834 pictures. Archives differ; their content does not.
CONTENT = "cf2493d10a12753e06dd8d83db9f9652ccecbc1652ec8252251aa8881c7fe074"
BY_DEFAULT = True
DESCRIPTION = Description(
    title="Herlev",
    about="single Pap-smear cells, labelled and outlined at Herlev University Hospital. It has no patient ids, "
    "so groups of cells that were photographed together take the place of patients",
    citation="Jantzen, Norup, Dounias and Bjerregaard (2005), NiSIS; mde-lab.aegean.gr",
    unit="group",
    tasks={
        "cis_vs_light": Term("carcinoma in situ or light dysplasia", "telling these two of the seven classes apart")
    },
)

Addresses = Annotated[tuple[Text, ...], Field(min_length=1)]


def source(settings: Settings, addresses: Addresses, downloads: str) -> Source:
    archives = (f"{settings.local_data}/{ARCHIVE}",) if settings.local_data else ()
    return Herlev(modality="cytology", location=downloads, fetched=True, local_archives=archives, urls=addresses)


@dataclass(frozen=True, kw_only=True)
class Herlev(Source):
    kind = "herlev"
    urls: tuple[str, ...] = ()

    def fetch(self, claims: Claims) -> None:
        pictures = _from_local_data(Path(self.local_archives[0])) if self.local_archives else self._download()
        claims.add(self.folder / name for name in pictures)
        for name, content in pictures.items():
            write_bytes(self.folder / name, content)

    def read(self) -> Listing:
        """No patient ids are published. An id reads A-B-NNN; we take A as the group, and as a time in seconds."""
        listing = Listing(
            tasks={"binary": ["normal", "abnormal"], "grade": NORMAL + ABNORMAL, "cis_vs_light": ABNORMAL[::3]},
            screening=["binary", "cis_vs_light"],
            protocols=[Protocol("by_day", kept_apart="day")],
            marks=["groups inferred from file names"],
            mask_values=COLOURS,
        )
        paths = sorted(self.folder.glob("*/*.BMP"))
        times = sorted({int(path.name.split("-")[0]) for path in paths})
        day_starts = [later for earlier, later in pairwise(times) if later - earlier > NEW_DAY]

        for path in paths:
            label, time = path.parent.name, path.name.split("-")[0]
            entry = Entry(path=str(path), label=label, patient=time, where="")
            entry.mask = str(path.with_name(f"{path.stem}-d.bmp"))
            entry.targets = {"binary": "normal" if label in NORMAL else "abnormal", "grade": label}
            if label in listing.tasks["cis_vs_light"]:
                entry.targets["cis_vs_light"] = label
            entry.known = {"day": str(1 + sum(int(time) >= start for start in day_starts))}
            listing.entries.append(entry)
        return listing

    def _download(self) -> dict[str, bytes]:
        """From the first address that has the published pictures."""
        from cervibench.datasets.download import ADVICE, Downloader

        failures = []
        for url in self.urls:
            try:
                return Downloader().get(url, self.folder / ARCHIVE, _checked_pictures, progress=True)
            except (OSError, ValueError) as error:
                failures.append(f"  {url}: {error}")
        raise InputError("\n".join(["Herlev could not be downloaded.", *failures, ADVICE]))


def _from_local_data(archive: Path) -> dict[str, bytes]:
    try:
        return _checked_pictures(archive)
    except (OSError, ValueError) as error:
        raise InputError(f"{archive}: {error}; `local_data` must hold the whole archive") from error


def _checked_pictures(archive: Path) -> dict[str, bytes]:
    """The pictures in the class folders, at any depth. No path is taken from the archive as it stands."""
    pictures = {}
    try:
        with zipfile.ZipFile(archive) as opened:
            for member in opened.infolist():
                path = PurePosixPath(member.filename.replace("\\", "/"))
                if ".." in path.parts or path.is_absolute():
                    raise ValueError(f"refused, because the member {member.filename} points outside the archive")
                match = PICTURE_NAME.fullmatch(path.name)
                if match and path.parent.name in NORMAL + ABNORMAL and member.file_size < 1 << 22:
                    pictures[f"{path.parent.name}/{match[1]}{'-d.bmp' if match[2] else '.BMP'}"] = opened.read(member)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"not a whole zip archive ({error})") from error

    lines = sorted(f"{name} {hashlib.sha256(content).hexdigest()}" for name, content in pictures.items())
    if hashlib.sha256("\n".join(lines).encode()).hexdigest() != CONTENT:
        raise ValueError(f"its {len(pictures):,} pictures are not the 1,834 that were published")
    return pictures
