"""Registration by FFT (the anfis study, step 1)."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from scipy import fft

from cervibench.arrays import Array, checked_gray
from cervibench.images import resize

WORKING_SIDE = 320
ANGLES, RADII = 360, 128
LOWEST, HIGHEST = 0.02, 0.4  # the ring of frequencies, in cycles a pixel, that gives rotation and scale
LOG_STEP = np.log(HIGHEST / LOWEST) / RADII


class Registration(NamedTuple):
    """The correction: turn `angle` degrees anticlockwise and enlarge by `scale` about the centre, then `shift`.

    `shift` is (down, right) in pixels. `confidence` is the correlation peak's height in standard deviations of the
    correlation surface. Where `applied` is false, the correction is none and `image` is the input.
    """

    image: Array
    shift: tuple[float, float]
    angle: float
    scale: float
    confidence: float
    applied: bool


def translate(moving: Array, reference: Array) -> Registration:
    """Shift `moving` to the peak of its cross-correlation with `reference`, however weak that is.

    The reference is first resized to match. The peak is found to half a pixel, as if the spectra's product were
    upsampled by 2. As in any shift by FFT, what leaves at one edge comes back at the other.
    A flat picture has no peak, and stays.
    """
    moving = checked_gray(moving)
    height, width = moving.shape
    own, target = (picture.astype(np.float32) for picture in (moving, resize(checked_gray(reference), width, height)))
    cross = fft.fft2(target - target.mean()) * fft.fft2(own - own.mean()).conj()
    surface = fft.irfft2(cross[:, : width // 2 + 1], moving.shape)
    if not own.std() or not target.std():
        return Registration(moving, (0.0, 0.0), 0.0, 1.0, 0.0, False)

    # The upsampled surface is needed only about the peak.
    peak = np.unravel_index(surface.argmax(), surface.shape)
    near = [(at + side // 2) % side - side // 2 + np.array([0, -0.5, 0.5]) for at, side in zip(peak, moving.shape)]
    down, across = (np.exp(2j * np.pi * np.outer(at, fft.fftfreq(side))) for at, side in zip(near, moving.shape))
    row, column = divmod(int((down.astype(np.complex64) @ cross @ across.T).real.argmax()), 3)

    shift = (float(near[0][row]), float(near[1][column]))
    confidence = float(surface.max() / max(surface.std(), 1e-12))
    return Registration(_warp(moving, 0, 1, shift, cv2.BORDER_WRAP), shift, 0.0, 1.0, confidence, True)


def register(moving: Array, reference: Array, min_confidence: float = 25.0) -> Registration:
    """Align `moving` to `reference`, which is first resized to match it (Reddy and Chatterji, 1996).

    Rotation and scale come from phase correlation of the log-polar amplitude spectra, the shift from phase
    correlation of the pictures. Both are estimated at no more than 320 pixels a side, to a fraction of a pixel.

    Glare gives photographs of different patients peaks of up to about 22, hence the default. A picture under 256
    pixels a side cannot reach as high, and its limit is lower in proportion, down to 40%.
    """
    moving, reference = checked_gray(moving), checked_gray(reference)
    height, width = moving.shape
    factor = -(-max(height, width) // WORKING_SIDE)
    size = (max(1, width // factor), max(1, height // factor))
    small, target = (resize(picture, *size).astype(np.float32) for picture in (moving, reference))
    small -= small.mean()
    target -= target.mean()
    spectrum, target_spectrum = _spectrum(small), _spectrum(target)

    (turn, stretch), _ = _correlate(_log_polar(spectrum), _log_polar(target_spectrum), (ANGLES, RADII))
    angle, scale = -turn * 180 / ANGLES, float(np.exp(-stretch * LOG_STEP))
    side = len(spectrum)
    candidates = [(*_correlate(spectrum, target_spectrum, (side, side)), 0.0, 1.0)]
    if 0.5 < scale < 2:
        turned = _warp(small, angle, scale, (0, 0), cv2.BORDER_CONSTANT)
        # An amplitude spectrum cannot tell a turn from the same turn plus a half.
        for picture, degrees in ((turned, angle), (turned[::-1, ::-1], angle % 360 - 180)):
            candidates.append((*_correlate(_spectrum(picture), target_spectrum, (side, side)), degrees, scale))
    (down, right), confidence, angle, scale = max(candidates, key=lambda candidate: candidate[1])
    if confidence < min_confidence * np.clip(side / 256, 0.4, 1):
        return Registration(moving, (0.0, 0.0), 0.0, 1.0, confidence, False)
    shift = (down * height / size[1], right * width / size[0])
    return Registration(_warp(moving, angle, scale, shift, cv2.BORDER_REFLECT), shift, angle, scale, confidence, True)


def _warp(picture: Array, angle: float, scale: float, shift: tuple[float, float], border: int) -> Array:
    height, width = picture.shape
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), angle, scale)
    matrix[:, 2] += shift[::-1]
    return cv2.warpAffine(picture, matrix, (width, height), flags=cv2.INTER_LINEAR, borderMode=border)


def _spectrum(picture: Array) -> Array:
    """The windowed picture's spectrum on a square grid, where a turn of the picture is a turn of the grid."""
    side = fft.next_fast_len(max(*picture.shape, 32), real=True)
    return fft.rfft2(picture * _window(*picture.shape), (side, side))


def _log_polar(spectrum: Array) -> Array:
    amplitude = np.log1p(fft.fftshift(np.abs(spectrum), axes=0))
    polar = cv2.remap(amplitude, *_polar_grid(len(spectrum)), cv2.INTER_LINEAR)
    return fft.rfft2((polar - polar.mean(axis=0)) * np.hanning(RADII).astype(np.float32))


def _correlate(moving: Array, target: Array, shape: tuple[int, int]) -> tuple[tuple[float, float], float]:
    """The shift that takes one spectrum's picture to the other's, and the height of its peak.

    Fine detail is weighted down: in a smooth picture it is rounding noise, and a rounded peak can be interpolated.
    """
    cross = target * moving.conj()
    cross *= _low_pass(*shape) / (np.abs(cross) + np.float32(1e-6))
    surface = fft.irfft2(cross, shape)
    spread = float(surface.std())
    if spread < 1e-12:
        return (0.0, 0.0), 0.0
    row, column = divmod(int(surface.argmax()), shape[1])
    return (_peak(surface[:, column], row), _peak(surface[row], column)), float(surface[row, column]) / spread


def _peak(line: Array, at: int) -> float:
    """The signed position of the parabola's top through a cyclic line's maximum and its neighbours."""
    before, top, after = (float(line[(at + step) % len(line)]) for step in (-1, 0, 1))
    offset = 0.5 * (before - after) / min(before - 2 * top + after, -1e-12)
    return (at + offset + len(line) / 2) % len(line) - len(line) / 2


@lru_cache(maxsize=4)
def _window(height: int, width: int) -> Array:
    return np.sqrt(np.outer(np.hanning(height), np.hanning(width))).astype(np.float32)


@lru_cache(maxsize=4)
def _low_pass(height: int, width: int) -> Array:
    return np.exp(-(fft.fftfreq(height)[:, None] ** 2 + fft.rfftfreq(width) ** 2) / (2 * 0.15**2)).astype(np.float32)


@lru_cache(maxsize=4)
def _polar_grid(side: int) -> tuple[Array, Array]:
    radius = side * LOWEST * np.exp(np.arange(RADII) * LOG_STEP)
    angle = np.linspace(-np.pi / 2, np.pi / 2, ANGLES, endpoint=False)[:, None]
    return (radius * np.cos(angle)).astype(np.float32), (side // 2 + radius * np.sin(angle)).astype(np.float32)
