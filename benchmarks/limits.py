"""How often `predict` flags what it should, and what it should not. See docs/predict.md.

OMP_NUM_THREADS=1 python benchmarks/limits.py ../shared/data
"""

import argparse
import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from cervibench.arrays import Array
from cervibench.datasets import phantoms
from cervibench.decoding import decode
from cervibench.features.appearance import Appearance, appearance
from cervibench.images import resize
from cervibench.saved.limit_fitting import fit_limits
from cervibench.saved.limits import BLURRED, Limits, reasons
from copies import LONGEST_SIDE, Real, header, held_out, read_sets
from timing import row

Change = Callable[[Array], Array]

COLPOSCOPY = ("AnnoCerv", "Cervix phantoms")
# AnnoCerv's cases that share photographs, and so count as one patient.
SAME_CASE = {f"Case {later}": f"Case {first}" for first, later in ((1, 23), (16, 26), (21, 28), (55, 87), (98, 100))}
STRENGTHS = (0.01, 0.02, 0.04, 0.06)  # a blur's standard deviation, as a share of the picture's shorter side
STRONG = 0.04
CHANGED = 100  # pictures of each set that each change is made to
# Files in the packages' own folders. Only the first list was looked at during development.
DEVELOPMENT_PHOTOGRAPHS = ["astronaut.png", "coffee.png", "china.jpg", "camera.png", "brick.png"]
PHOTOGRAPHS = ["grace_hopper.jpg", "chelsea.png", "flower.jpg", "rocket.jpg", "motorcycle_left.png", "coins.png"]
PHOTOGRAPHS += ["grass.png", "gravel.png", "page.png", "moon.png", "clock_motion.png", "hubble_deep_field.jpg"]


def gaussian(rgb: Array, sigma: float, rng: np.random.Generator) -> Array:
    return cv2.GaussianBlur(rgb, (0, 0), sigma)


def defocus(rgb: Array, sigma: float, rng: np.random.Generator) -> Array:
    offsets = np.arange(-np.ceil(2 * sigma), np.ceil(2 * sigma) + 1)
    disc = np.clip(2 * sigma + 0.5 - np.hypot(*np.meshgrid(offsets, offsets)), 0, 1)
    return cv2.filter2D(rgb, -1, disc / disc.sum())


def motion(rgb: Array, sigma: float, rng: np.random.Generator) -> Array:
    reach, angle = np.sqrt(3) * sigma, rng.uniform(0, np.pi)
    path = np.outer([np.sin(angle), np.cos(angle)], np.linspace(-reach, reach, 500))
    edges = np.arange(-np.ceil(reach) - 0.5, np.ceil(reach) + 1)
    line = np.histogram2d(*path, bins=edges)[0]
    return cv2.filter2D(rgb, -1, line / line.sum())


def down_and_up(rgb: Array, sigma: float, rng: np.random.Generator) -> Array:
    return resize(scaled(rgb, min(1, 1 / (2 * sigma))), *rgb.shape[1::-1])


BLURS = {"Gaussian": gaussian, "defocus": defocus, "motion": motion, "down- and up-scaling": down_and_up}


def scaled(rgb: Array, factor: float) -> Array:
    return resize(rgb, round(rgb.shape[1] * factor), round(rgb.shape[0] * factor))


def as_jpeg(rgb: Array, quality: int) -> Array:
    file = io.BytesIO()
    Image.fromarray(rgb).save(file, "JPEG", quality=quality)
    return np.array(Image.open(file))


def changes(rng: np.random.Generator) -> dict[str, Change]:
    def blurred(rgb: Array, kind: str = "defocus", strength: float = STRONG) -> Array:
        return BLURS[kind](rgb, strength * min(rgb.shape[:2]), rng)

    found: dict[str, Change] = {f"JPEG at quality {q}": partial(as_jpeg, quality=q) for q in (90, 60)}
    found |= {f"resized ×{factor}": partial(scaled, factor=factor) for factor in (0.5, 0.75, 1.5)}
    for kind in BLURS:
        found |= {f"{kind} {strength:.0%}": partial(blurred, kind=kind, strength=strength) for strength in STRENGTHS}
    return found | {
        f"defocus {STRONG:.0%}, then halved": lambda rgb: scaled(blurred(rgb), 0.5),
        f"halved, then defocus {STRONG:.0%}": lambda rgb: blurred(scaled(rgb, 0.5)),
        f"defocus {STRONG:.0%}, then JPEG at 75": lambda rgb: as_jpeg(blurred(rgb), 75),
        "values ×0.25": lambda rgb: rgb // 4,
        "values ×2.5": lambda rgb: cv2.convertScaleAbs(rgb, alpha=2.5),
    }


def phantom_set(draw: Callable[..., tuple[Array, Array]], seed: int) -> list[Real]:
    reals = []
    for patient in range(200):
        rng = np.random.default_rng([seed, patient])
        severity, look = rng.uniform(), rng.integers(1 << 30)
        for _ in range(2):
            picture = draw(severity, np.random.default_rng(look), rng)[0]
            reals.append(Real("", str(patient), rng.normal(picture, 3).clip(0, 255).astype(np.uint8)))
    return reals


def blank_frames(rng: np.random.Generator) -> Iterable[Array]:
    """Black, white and 98 other colours, of any size, and every second one with a sensor's noise."""
    for number, colour in enumerate([(0, 0, 0), (255, 255, 255), *rng.integers(256, size=(98, 3))]):
        shape = (*rng.integers(48, 400, 2), 3)
        yield rng.normal(colour, 5 * (number % 2), shape).clip(0, 255).astype(np.uint8)


def photographs(names: Sequence[str], rng: np.random.Generator) -> Iterable[Array]:
    """Each whole, and four crops of it. They come with scikit-image, scikit-learn and Matplotlib."""
    homes = {"skimage": "data", "sklearn": "datasets/images", "matplotlib": "mpl-data/sample_data"}
    folders = [Path(find_spec(package).origin).parent / folder for package, folder in homes.items()]
    for name in names:
        rgb = decode(next(folder / name for folder in folders if (folder / name).exists()), LONGEST_SIDE).rgb
        yield rgb
        for _ in range(4):
            height, width = (rng.uniform(0.5, 0.9, 2) * rgb.shape[:2]).astype(int)
            top, left = rng.integers(rgb.shape[0] - height), rng.integers(rgb.shape[1] - width)
            yield rgb[top : top + height, left : left + width]


class Pictures:
    """A set's appearances: as they are, and of a sample after each change."""

    def __init__(self, reals: Sequence[Real], rng: np.random.Generator) -> None:
        self.groups = np.array([real.group for real in reals])
        self.plain = [appearance(real.rgb) for real in reals]
        self.sample = rng.permutation(len(reals))[:CHANGED]
        self.changed = {
            name: [appearance(change(reals[position].rgb)) for position in self.sample]
            for name, change in changes(rng).items()
        }

    def limits(self, training: Array) -> Limits:
        rows = np.flatnonzero(training)
        return fit_limits(self.groups[rows], lambda position: self.plain[rows[position]], seed=0)


def flagged(limits: Limits, pictures: Iterable[Appearance]) -> list[bool]:
    return [bool(reasons(limits, picture)) for picture in pictures]


def rates(
    own: Pictures, patients: int, foreign: dict[str, list[Appearance]], draws: int, rng: np.random.Generator
) -> dict[str, str]:
    """Over several draws of the training patients. Of its own set, only the other patients' pictures are judged."""
    found = defaultdict(list)
    each_draw = []
    for _ in range(draws):
        training = np.isin(own.groups, rng.permutation(np.unique(own.groups))[:patients])
        limits = own.limits(training)
        unseen = flagged(limits, (own.plain[position] for position in np.flatnonzero(~training)))
        each_draw.append(np.mean(unseen))
        found["unseen patients"] += unseen
        for name, pictures in foreign.items():
            found[name] += flagged(limits, pictures)
        for name, pictures in own.changed.items():
            judged = [picture for picture, seen in zip(pictures, training[own.sample]) if not seen]
            found[name] += flagged(limits, judged)
            if name.endswith(f"{STRONG:.0%}"):
                found[f"{STRONG:.0%} blurs that are called blurred"] += [BLURRED in reasons(limits, p) for p in judged]

    shares = {name: f"{100 * np.mean(flags):.1f}" for name, flags in found.items()}
    return shares | {"unseen patients, 90th percentile of the draws": f"{100 * np.quantile(each_draw, 0.9):.1f}"}


def report(reals: dict[str, list[Real]], development: bool, draws: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    merged = {
        name: [real._replace(group=SAME_CASE.get(real.group, real.group)) for real in reals[name]] for name in reals
    }
    halves = {name: [real for real in merged[name] if held_out(real) != development] for name in merged}
    generated = {
        "Cell phantoms": phantom_set(phantoms.cell, seed),
        "Cervix phantoms": phantom_set(phantoms.cervix, seed),
    }
    sets = {name: Pictures(pictures, rng) for name, pictures in (halves | generated).items()}
    everyday = photographs(DEVELOPMENT_PHOTOGRAPHS if development else PHOTOGRAPHS, rng)
    junk = {"blank frames": list(map(appearance, blank_frames(rng))), "photographs": list(map(appearance, everyday))}

    columns = {}
    for name, own in sets.items():
        peers = [other for other in (halves if name in halves else generated) if other != name]
        same = [other for other in peers if (other in COLPOSCOPY) == (name in COLPOSCOPY)]
        foreign = junk | {"other modality": [p for other in peers if other not in same for p in sets[other].plain]}
        if same:
            foreign["other data set"] = [picture for other in same for picture in sets[other].plain]
        most = len(np.unique(own.groups)) * 4 // 5
        for patients in (most, 25) if name in halves else (12,):
            columns[f"{name}, {patients}"] = rates(own, patients, foreign, draws, rng)

    header("% flagged, by training set and patients", *columns)
    for kind in dict.fromkeys(kind for column in columns.values() for kind in column):
        row(kind, *(column.get(kind, "") for column in columns.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with smear2005.zip, SIPaKMeD and AnnoCerv")
    parser.add_argument("--development", action="store_true", help="use the groups that the design was chosen on")
    parser.add_argument("--draws", type=int, default=30)
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()

    cv2.setNumThreads(1)
    report(read_sets(options.data), options.development, options.draws, options.seed)


if __name__ == "__main__":
    main()
