"""Finding a nucleus's edge at full resolution, along rays from its rough centre."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from torch import nn

from cervibench.arrays import Array

RAYS, STEPS = 32, 24
REACH = 2.2  # the rays' length, in rough radii
ANGLES = np.arange(RAYS) * 2 * np.pi / RAYS
FRACTIONS = (np.arange(STEPS) + 0.5) / STEPS


class Disc(NamedTuple):
    x: float
    y: float
    radius: float


def network() -> Any:
    """From the rays [angle, distance] to whether each step lies inside the nucleus. The angles wrap around."""
    layers: list[Any] = [nn.CircularPad2d((0, 0, 4, 4))]
    for inputs, dilation in ((6, 1), (16, 2), (16, 4), (16, 1)):
        layers += [
            nn.Conv2d(inputs, 16, 3, padding=(0, dilation), dilation=(1, dilation)),
            nn.BatchNorm2d(16),
            nn.ReLU(),
        ]
    return nn.Sequential(*layers, nn.Conv2d(16, 1, 1))


def rough_disc(chance: Array) -> Disc:
    """The disc with the centre and area of the map's weightiest blob."""
    labels = cv2.connectedComponents((chance >= chance.max() / 2).astype(np.uint8))[1]
    weights = np.bincount(labels.ravel(), chance.ravel() ** 2)
    moments = cv2.moments((labels == 1 + weights[1:].argmax()).astype(np.uint8))
    area = moments["m00"]
    return Disc(moments["m10"] / area, moments["m01"] / area, max((area / np.pi) ** 0.5, 4))


def along_rays(picture: Array, disc: Disc, border: int = cv2.BORDER_REPLICATE) -> Array:
    distances = REACH * disc.radius * FRACTIONS
    across, down = disc.x + np.outer(np.cos(ANGLES), distances), disc.y + np.outer(np.sin(ANGLES), distances)
    return cv2.remap(picture, across.astype(np.float32), down.astype(np.float32), cv2.INTER_LINEAR, borderMode=border)


def rays(rgb: Array, chance: Array, disc: Disc) -> Array:
    """The colour relative to the nucleus's middle, the coarse map, the distance, and the size."""
    colour = along_rays(cv2.GaussianBlur(rgb, (0, 0), max(disc.radius / 30, 0.5)), disc).astype(np.float32)
    colour -= colour[:, : STEPS // 3].mean(axis=(0, 1))
    planes = np.empty((RAYS, STEPS, 6), np.float32)
    planes[..., :3] = colour / (colour.std() + 2)
    planes[..., 3] = 2 * along_rays(chance, disc, cv2.BORDER_CONSTANT) - 1
    planes[..., 4], planes[..., 5] = 2 * FRACTIONS - 1, np.log(disc.radius / 25)
    return planes


def fill(inside: Array, disc: Disc, shape: tuple[int, ...]) -> Array:
    """The mask whose edge lies, on each ray, as far out as the sum of its chances."""
    angles = np.arange(4 * RAYS) * np.pi / (2 * RAYS)
    lengths = np.interp(angles, ANGLES, inside.mean(axis=1) * REACH * disc.radius, period=2 * np.pi)
    lengths = np.maximum(lengths - 0.5, 0)  # the fill includes the pixels on the polygon's edge
    corners = np.column_stack([disc.x + lengths * np.cos(angles), disc.y + lengths * np.sin(angles)])
    return cv2.fillPoly(np.zeros(shape, np.uint8), [np.rint(16 * corners).astype(np.int32)], 1, shift=4) > 0
