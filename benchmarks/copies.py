"""How many copies are found, how many different pictures are merged, and in what time. See docs/copies.md.

OMP_NUM_THREADS=1 python benchmarks/copies.py ../shared/data
"""

import argparse
import hashlib
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

import timing
from cervibench.arrays import Array
from cervibench.datasets import phantoms
from cervibench.datasets.copies import find_copies, merge
from cervibench.datasets.signature import signature
from cervibench.decoding import decode
from copy_changes import COPIES, SURROUNDINGS, Change
from timing import row

LONGEST_SIDE = 640
COPY_EVERY = 10  # among the generated pictures


class Real(NamedTuple):
    name: str
    group: str
    rgb: Array


class Described(NamedTuple):
    pixels: str
    signature: Array


def read_sets(data: Path) -> dict[str, list[Real]]:
    import py7zr

    def read(folder: Path, pattern: str, group: Callable[[Path], str]) -> list[Real]:
        paths = sorted(folder.rglob(pattern))
        return [Real(path.stem, group(path), decode(path, LONGEST_SIDE).rgb) for path in paths]

    with tempfile.TemporaryDirectory() as name:
        unpacked = Path(name)
        with zipfile.ZipFile(data / "smear2005.zip") as herlev:
            herlev.extractall(unpacked)
        for path in data.glob("SIPaKMeD/*.7z"):
            with py7zr.SevenZipFile(path) as sipakmed:
                sipakmed.extractall(unpacked)
        return {
            "Herlev": read(unpacked, "*.BMP", lambda path: path.stem.split("-")[0]),
            "SIPaKMeD": read(unpacked, "CROPPED/*.bmp", lambda path: path.parts[-3] + path.stem[:3]),
            "AnnoCerv": read(data / "AnnoCerv", "*Aceto*.jpg", lambda path: path.parent.name),
        }


def held_out(picture: Real) -> bool:
    """The detector's constants were chosen on the other half of the groups."""
    return zlib.crc32(picture.group.encode()) % 2 == 1


def describe(rgb: Array) -> Described:
    return Described(hashlib.sha256(rgb.tobytes()).hexdigest(), signature(rgb))


def changed(rgb: Array, change: Change, rng: np.random.Generator) -> Array:
    picture = change(Image.fromarray(rgb), rng)
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return np.array(picture)


def links_among(described: Sequence[Described], picture: Callable[[int], Array]) -> list[tuple[int, int]]:
    pixels, signatures = zip(*described)
    return find_copies(pixels, np.stack(signatures), picture)


def sets_of(count: int, links: list[tuple[int, int]]) -> Array:
    return np.array(merge(list(map(str, range(count))), links))


def header(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def found_rates(sets: dict[str, list[Real]], rng: np.random.Generator) -> None:
    """Each held-out picture is copied once, and sought among all of its set and the other copies."""
    originals = {name: [describe(real.rgb) for real in reals] for name, reals in sets.items()}
    chosen = {name: np.flatnonzero(list(map(held_out, reals))) for name, reals in sets.items()}
    header("Copy", *(f"{name} ({len(chosen[name])})" for name in sets), "All")
    for kind, change in COPIES.items():
        found = []
        for name, reals in sets.items():
            copies = [changed(reals[i].rgb, change, rng) for i in chosen[name]]
            pictures = [real.rgb for real in reals] + copies
            links = links_among(originals[name] + list(map(describe, copies)), pictures.__getitem__)
            joined = sets_of(len(pictures), links)
            found.append(joined[chosen[name]] == joined[len(reals) :])
        row(kind, *(f"{hits.mean():.1%}" for hits in [*found, np.concatenate(found)]))


def merged_groups(sets: dict[str, list[Real]], rng: np.random.Generator) -> None:
    """The groups left when all pictures share a surrounding, then each link between groups, to be looked at."""
    header("All pictures", *(f"{name} ({len({real.group for real in reals})})" for name, reals in sets.items()))
    between: dict[str, list[str]] = {}
    for kind, change in SURROUNDINGS.items():
        left = []
        for reals in sets.values():
            pictures = [changed(real.rgb, change, rng) for real in reals]
            links = links_among(list(map(describe, pictures)), pictures.__getitem__)
            left.append(len(set(merge([real.group for real in reals], links))))
            for one, other in ((reals[i], reals[j]) for i, j in links if reals[i].group != reals[j].group):
                between.setdefault(f"{one.group}/{one.name} and {other.group}/{other.name}", []).append(kind)
        row(kind, *left)

    header("Link between groups", "When")
    for pair, kinds in sorted(between.items()):
        row(pair, "always" if len(kinds) == len(SURROUNDINGS) else "; ".join(kinds))


def generated(number: int) -> Array:
    """Phantom cells and blobs by turns. Every tenth picture is a changed copy of an earlier one."""
    rng = np.random.default_rng(number)
    if number % COPY_EVERY == COPY_EVERY - 1:
        return changed(generated(source_of(number)), list(COPIES.values())[rng.integers(len(COPIES))], rng)
    if number % 2:
        return np.dstack([timing.picture(128, 96, noisy=False, seed=number)] * 3)
    cell, _ = phantoms.cell(rng.uniform(), rng, rng)
    return (cell + rng.normal(0, 3, (*cell.shape[:2], 1))).clip(0, 255).astype(np.uint8)


def source_of(number: int) -> int:
    """Of a generated copy, the picture that it is made from; of any other picture, itself."""
    tens, unit = divmod(number, COPY_EVERY)
    return tens * COPY_EVERY + tens % 2 if unit == COPY_EVERY - 1 else number


def times(sets: dict[str, list[Real]], rng: np.random.Generator, counts: list[int]) -> None:
    """Processor time for generated pictures, which are drawn again in place of being read.

    The last run has a copy of each held-out real picture in the crowd, to show what the crowd hides.
    """
    header("Pictures", "Signatures, s", "Search, s", "Copies found", "False links")
    described: list[Described] = []
    describing = 0.0
    for count in sorted(counts):
        for rgb in map(generated, range(len(described), count)):
            start = time.process_time()
            described.append(describe(rgb))
            describing += time.process_time() - start

        start = time.process_time()
        links = links_among(described, generated)
        searching = time.process_time() - start
        sources = np.array([source_of(number) for number in range(count)])
        joined = sets_of(count, links)
        found = (joined == joined[sources])[sources != np.arange(count)]
        false_links = sum(sources[i] != sources[j] for i, j in links)
        row(f"{count:,}", f"{describing:.0f}", f"{searching:.0f}", f"{found.mean():.1%}", false_links)

    originals = [real.rgb for reals in sets.values() for real in filter(held_out, reals)]
    changes = list(COPIES.values())
    pictures = originals + [changed(rgb, changes[rng.integers(len(changes))], rng) for rgb in originals]
    real_count = len(pictures)
    header("Generated pictures around the real ones", "Real copies found, of all kinds")
    for crowd in ([], described):
        links = links_among(
            [*map(describe, pictures), *crowd], lambda i: pictures[i] if i < real_count else generated(i - real_count)
        )
        first, second = sets_of(real_count + len(crowd), links)[:real_count].reshape(2, -1)
        row(f"{len(crowd):,}", f"{np.mean(first == second):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with smear2005.zip, SIPaKMeD and AnnoCerv")
    parser.add_argument("--only", choices=["found", "merged", "time"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--counts", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    options = parser.parse_args()

    cv2.setNumThreads(1)
    sets = read_sets(options.data)
    if options.only in (None, "found"):
        found_rates(sets, np.random.default_rng(options.seed))
    if options.only in (None, "merged"):
        merged_groups(sets, np.random.default_rng(options.seed))
    if options.only in (None, "time"):
        times(sets, np.random.default_rng(options.seed), options.counts)


if __name__ == "__main__":
    main()
