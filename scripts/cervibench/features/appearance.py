"""A few statistics of a whole picture, which say whether it resembles others. They do not depend on its size."""

from typing import NamedTuple

import cv2
import numpy as np

from cervibench.arrays import Array
from cervibench.images import resize, to_gray

SIDE = 128
LOOK_SIZE = 11
RINGS = ((0, 0.25), (0.25, 0.625), (1, np.inf))  # from the centre, in half sides; the last is the corners
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
COARSE_STEP = 5
STREAK_POWER = 0.35
NOISE = 0.14  # grey levels of second difference that rounding and JPEG leave in a smooth picture


class Appearance(NamedTuple):
    look: Array  # LOOK_SIZE numbers, in each of which 0.1 is a slight change
    brightness: float  # the mean lightness, stretched towards black and white
    blur: float
    contrast: float  # the greatest standard deviation of L*, a* and b* among 8×8 blocks


def appearance(rgb: Array) -> Appearance:
    square = _square(rgb).astype(np.float32) / 255
    lab = cv2.cvtColor(square, cv2.COLOR_RGB2Lab)
    lightness = np.ascontiguousarray(lab[..., 0])
    mean = float(lightness.mean())
    return Appearance(
        look=np.array([*_colours(lab), *_spots(lightness), *_rings(lightness)], np.float64),
        brightness=float(np.log((mean + 5) / (110 - mean))),
        blur=_blur(255 * to_gray(square)),
        contrast=float(resize(lab, 8, 8).std(axis=(0, 1)).max()),
    )


def _square(rgb: Array) -> Array:
    """Each side is reduced by area or enlarged by a cubic, so neither aliasing nor steps pass for detail."""
    height, width = rgb.shape[:2]
    reduced = resize(rgb, min(width, SIDE), min(height, SIDE))
    return cv2.resize(reduced, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def _colours(lab: Array) -> list[float]:
    """The lightness and tint of the whole, and of its darkest parts: a stained nucleus is not as dark as a shadow."""
    pixels = resize(lab, SIDE // 2, SIDE // 2).reshape(-1, 3)
    darkest, dark = np.percentile(pixels[:, 0], [1, 5])
    mean, dark_mean = pixels.mean(axis=0), pixels[pixels[:, 0] <= dark].mean(axis=0)
    return [mean[0] / 20, np.log(darkest + 5), *np.arcsinh(mean[1:] / 10), *np.arcsinh(dark_mean[1:] / 10)]


def _spots(lightness: Array) -> list[float]:
    """The strength of small bright spots, such as glare, and how far they outweigh small dark ones."""
    detail = lightness - cv2.medianBlur(lightness, 5)
    bright, dark = (np.sqrt(np.mean(np.square(np.maximum(sign * detail, 0)))) for sign in (1, -1))
    return [2 * np.sqrt(bright), 2 * np.log((bright + 0.3) / (dark + 0.3))]


def _rings(lightness: Array) -> list[float]:
    """How much lighter than the whole each ring is, in standard deviations."""
    radius = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, SIDE)] * 2))
    standard = (lightness - lightness.mean()) / (lightness.std() + 1)
    return [standard[(inner <= radius) & (radius < outer)].mean() for inner, outer in RINGS]


def _blur(gray: Array) -> float:
    """Coarse second differences over fine ones, in the direction where that is greatest, and more for streaks.

    The picture is first halved and smoothed, or noise and JPEG's blocks would make a blurred picture look sharp.
    """
    smooth = cv2.GaussianBlur(resize(gray, SIDE // 2, SIDE // 2), (0, 0), 0.7)[2:-2, 2:-2]
    ratios = [_curvature(smooth, way, COARSE_STEP) / _curvature(smooth, way, 1) for way in DIRECTIONS]
    return float(max(ratios) * _streakiness(smooth) ** STREAK_POWER)


def _curvature(gray: Array, direction: tuple[int, int], step: int) -> float:
    """The mean absolute second difference beyond the noise. It is never 0, so that it can divide."""
    down, right = direction[0] * step, direction[1] * step
    differences = np.roll(gray, (down, right), (0, 1)) - 2 * gray + np.roll(gray, (-down, -right), (0, 1))
    return max(float(np.abs(differences[step:-step, step:-step]).mean()) - NOISE, 0) + 0.02


def _streakiness(gray: Array) -> float:
    """How much more the fine detail varies across its main direction than along it. Motion at any angle raises it."""
    detail = cv2.Laplacian(gray, -1)[1:-1, 1:-1]
    gradients = np.reshape(np.gradient(detail), (2, -1)).astype(np.float64)
    along, across = np.linalg.eigvalsh(gradients @ gradients.T / detail.size) + 0.005
    return float(np.sqrt(across / along))
