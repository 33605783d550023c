"""The AnnoCerv colposcopy cases (github.com/iclx/AnnoCerv, CC BY 4.0)."""

import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from cervibench.claims import Claims
from cervibench.datasets.description import Description
from cervibench.datasets.listing import Entry, Listing
from cervibench.datasets.source import Source
from cervibench.errors import InputError
from cervibench.settings import Section, Settings, Text
from cervibench.wording import Term

# How many photographs after acetic acid each of the cases 1 to 100 has, a digit a case.
PHOTOGRAPHS = "3342355423265256223345333434325353122225242322231243422242352353231363313333224423233233322322232323"
# The cases whose overlays belong to another frame, as github.com/lexie009/CerVAI flags them.
MISALIGNED = {3, 4, 8, 10, 11, 12, 15, 16, 18, 19, 21, 22, 23, 24, 25, 27, 29, 33, 39, 43, 47, 50, 69, 78, 92}
SCORES = "dataset/swede_scores.csv"
BANDS = ["Swede 0-4", "Swede 5-6", "Swede 7-10"]
ACETOWHITE = (255, 0, 255)
FULL_WIDTH = 2976
BY_DEFAULT = True
DESCRIPTION = Description(
    title="AnnoCerv",
    about="photographs of the cervix after acetic acid, with outlines and Swede scores by the set's authors. "
    "That score is a colposcopist's impression, not histology",
    citation="AnnoCerv, github.com/iclx/AnnoCerv, CC BY 4.0",
    tasks={"binary": Term("high or low Swede score", "telling a Swede score of 5 or more from a lower one")},
)


class Addresses(Section):
    images: Text
    scores: Text


def source(settings: Settings, addresses: Addresses, downloads: str) -> Source:
    if settings.local_data:
        return AnnoCerv(modality="colposcopy", location=f"{settings.local_data}/AnnoCerv")
    return AnnoCerv(modality="colposcopy", location=downloads, fetched=True, addresses=addresses)


@dataclass(frozen=True, kw_only=True)
class AnnoCerv(Source):
    kind = "annocerv"
    addresses: Addresses | None = None

    def fetch(self, claims: Claims) -> None:
        """Download the scores, the photographs and their overlays. An overlay that upstream lacks is no annotation."""
        from tqdm import tqdm

        from cervibench.datasets.download import ADVICE, Downloader, is_absent
        from cervibench.decoding import decode

        assert self.addresses
        pairs = [(name, name.replace(".jpg", ".png")) for *_, name in photographs()]
        claims.add(self.folder / name for names in ([SCORES], *pairs) for name in names)

        downloader, url = Downloader(), f"{self.addresses.scores}/{SCORES}"
        try:
            downloader.get(url, self.folder / SCORES, read_scores)
            for photograph, overlay in tqdm(pairs, "AnnoCerv", unit=" photographs", file=sys.__stderr__):
                for name in (photograph, overlay):
                    url = f"{self.addresses.images}/{quote(name)}"
                    try:
                        downloader.get(url, self.folder / name, lambda path: decode(path, 64))
                    except OSError as error:
                        if name == photograph or not is_absent(error):
                            raise
                        print("no overlay upstream:", name)
        except (OSError, ValueError) as error:
            raise InputError(f"AnnoCerv could not be downloaded.\n  {url}: {error}\n{ADVICE}") from error

    def read(self) -> Listing:
        return _read(self.folder)


def photographs() -> list[tuple[int, int, str]]:
    """Each photograph's case, number and path in the repository. Its overlay has the same stem and ends in .png."""
    counts = enumerate(map(int, PHOTOGRAPHS), 1)
    return [
        (case, n, f"dataset/Case {case}/C{case}Aceto ({n}).jpg") for case, count in counts for n in range(1, count + 1)
    ]


def read_scores(path: Path) -> list[int]:
    """Row N holds the Swede score of case N."""
    try:
        scores = [int(line) for line in path.read_text("utf-8-sig").strip().splitlines()]
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read ({error}); `local_data` must hold AnnoCerv/{SCORES}") from error
    if len(scores) != len(PHOTOGRAPHS) or not all(0 <= score <= 10 for score in scores):
        raise InputError(f"{path}: does not hold {len(PHOTOGRAPHS)} scores from 0 to 10")
    return scores


def _read(root: Path) -> Listing:
    listing = Listing(tasks={"binary": ["low", "high"], "grade": BANDS}, screening=["binary"], full_width=FULL_WIDTH)
    scores = read_scores(root / SCORES)
    for case, number, name in photographs():
        path, swede = root / name, scores[case - 1]
        if not path.exists():
            continue
        overlay = path.with_suffix(".png")
        state = "missing" if not overlay.exists() else "misaligned" if case in MISALIGNED else "used"
        targets = {"binary": "high" if swede >= 5 else "low", "grade": BANDS[(swede >= 5) + (swede >= 7)]}
        entry = Entry(str(path), targets["binary"], str(case), "", f"C{case}Aceto_{number}", strokes=ACETOWHITE)
        entry.mask = str(overlay) if state == "used" else None
        entry.targets, entry.known = targets, {"swede": swede, "overlay": state}
        listing.entries.append(entry)
    states = [entry.known["overlay"] for entry in listing.entries]
    if len(states) < len(photographs()):
        listing.marks.append(f"partial copy: {len(states)} of {len(photographs())} photographs")
    listing.remarks += [
        "The label is the Swede score, a colposcopist's impression and not histology; high is 5 or more.",
        f"Overlays left out: {states.count('misaligned')} of another frame, {states.count('missing')} missing.",
    ]
    return listing
