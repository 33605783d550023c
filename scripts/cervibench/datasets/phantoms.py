"""Generated cells and cervices, with patients, masks and a learnable but imperfect signal."""

from pathlib import Path

import cv2
import numpy as np

from cervibench.arrays import Array
from cervibench.atomic import write_bytes
from cervibench.store import write_picture

GRADES = ("mild", "moderate", "severe")


def file_names(patients: int, images_per_patient: int) -> list[str]:
    """All that `generate` writes."""
    names = [_name(patient, number) for patient in range(patients) for number in range(images_per_patient)]
    return ["samples.csv", *(f"{folder}/{name}" for folder in ("images", "masks") for name in names)]


def _name(patient: int, number: int) -> str:
    return f"p{patient:03}_{number}.png"


def generate(root: Path, modality: str, patients: int, images_per_patient: int, seed: int) -> None:
    """Write pictures, masks and samples.csv. Severity is the grade plus a patient's own noise, so grades overlap."""
    draw = cell if modality == "cytology" else cervix
    lines = ["image,label,patient,mask"]
    for patient in range(patients):
        rng = np.random.default_rng([seed, patient])
        grade = (0, 1, 0, 2)[patient % 4]
        severity, look = float(np.clip(0.25 + 0.25 * grade + rng.normal(0, 0.17), 0, 1)), int(rng.integers(1 << 30))
        for number in range(images_per_patient):
            name = _name(patient, number)
            picture, mask = draw(severity, np.random.default_rng(look), rng)
            write_picture(
                root / "images" / name, np.clip(picture + rng.normal(0, 3, picture.shape), 0, 255).astype(np.uint8)
            )
            write_picture(root / "masks" / name, mask * np.uint8(255))
            lines.append(f"images/{name},{GRADES[grade]},p{patient:03},masks/{name}")
    write_bytes(root / "samples.csv", "\n".join(lines).encode())


def cell(severity: float, patient: np.random.Generator, rng: np.random.Generator) -> tuple[Array, Array]:
    """The nucleus grows, darkens and coarsens with severity. A patient's cells share their stain."""
    shape = (int(rng.integers(80, 112)), int(rng.integers(80, 112)))
    stain = patient.normal(0, 9, 3)
    body, nucleus = _blob(shape, 0.44, 0.02, rng), _blob(shape, 0.1 + 0.16 * severity + rng.normal(0, 0.01), 0.06, rng)
    picture = np.full((*shape, 3), 215.0) + stain
    picture = _paint(picture, body, np.array([165, 150, 190]) + stain + 7 * _texture(shape, 3, rng))
    chromatin = (4 + 16 * severity) * _texture(shape, 1.2, rng)
    return _paint(picture, nucleus, np.array([120, 95, 150]) + stain - 35 * severity + chromatin), nucleus


def cervix(severity: float, patient: np.random.Generator, rng: np.random.Generator) -> tuple[Array, Array]:
    """The lesion grows, whitens and roughens with severity. A patient's pictures show one scene, slightly moved."""
    shape = (144, 192)
    tone = np.array([190, 105, 110]) + patient.normal(0, 10, 3)
    picture = _paint(
        np.full((*shape, 3), 55.0), _blob(shape, 0.52, 0.02, patient), tone + 9 * _texture(shape, 2.5, patient)
    )
    lesion = _blob(shape, 0.14 + 0.16 * severity, 0.09, patient)
    whiteness = np.array([20, 50, 50]) * (0.5 + severity) + 12 * severity * _texture(shape, 0.8, patient)
    picture = _paint(_paint(picture, lesion, picture + whiteness), _blob(shape, 0.05, 0.02, patient), tone * 0.35)
    motion = cv2.getRotationMatrix2D((96, 72), rng.normal(0, 6), rng.uniform(0.95, 1.05))
    motion[:, 2] += rng.normal(0, 4, 2)
    moved = cv2.warpAffine(np.dstack([picture, lesion]), motion, shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    glare = _texture(shape, 1.5, rng) > 3
    return np.where(glare, 255, moved[..., :3]), moved[..., 3] > 0.5


def _blob(shape: tuple[int, int], radius: float, wander: float, rng: np.random.Generator) -> Array:
    """A wavy disc near the centre; `radius` and `wander` are fractions of the shorter side."""
    centre = np.array(shape) / 2 + rng.normal(0, wander * min(shape), 2)
    down, right = np.indices(shape) - centre[:, None, None]
    waves = sum(rng.normal(0, 0.05) * np.cos(k * np.arctan2(down, right) + rng.uniform(0, 7)) for k in (2, 3, 5))
    return np.hypot(down, right) < radius * min(shape) * (1 + waves)


def _texture(shape: tuple[int, int], sigma: float, rng: np.random.Generator) -> Array:
    field = cv2.GaussianBlur(rng.normal(size=shape), (0, 0), sigma)
    return (field / field.std())[..., None]


def _paint(picture: Array, mask: Array, colour: Array) -> Array:
    return picture + cv2.GaussianBlur(mask.astype(np.float64), (0, 0), 1.2)[..., None] * (colour - picture)
