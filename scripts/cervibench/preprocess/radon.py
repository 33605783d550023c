"""The finite Radon and ridgelet transforms of Do and Vetterli (2003), and their inverse."""

from functools import cache
from math import isqrt
from typing import NamedTuple

import numpy as np
import pywt

from cervibench.arrays import Array, checked_gray
from cervibench.images import resize
from cervibench.jit import INT, kernel, reads, writes

NARROW_ROWS = 256  # so many bytes sum to less than 2¹⁶, and narrow sums vectorise best
LANES = 64  # rows are padded to a multiple of this, so that no loop ends in single steps


class Ridgelet(NamedTuple):
    """Coefficients per band (coarsest first), a row per direction; the directions' angles in degrees, ascending."""

    bands: list[Array]
    angles: Array
    mean: float
    wavelet: str


def finite_radon(square: Array) -> Array:
    """Sums along the wrapped lines of a p×p array, p prime: out[m, l] = Σ_r square[r, (l + m r) mod p].

    Row p holds the row sums. This is the layout of `skimage.transform.frt2`.
    """
    square = np.asarray(square)
    if not _is_prime_square(square):
        raise ValueError(f"expected a square whose side is prime, got shape {square.shape}")
    p = len(square)
    if square.dtype != np.uint8:
        out = np.vstack([_line_sums(square.astype(np.float64), 0), square.sum(axis=1, dtype=np.float64)])
        return out if square.dtype.kind == "f" else out.astype(np.int64)

    out = np.zeros((p + 1, p), np.int64)
    for first in range(0, p, NARROW_ROWS):
        out[:p] += _line_sums(square[first : first + NARROW_ROWS].astype(np.uint16), first)
    out[p] = square.sum(axis=1)
    return out


def _line_sums(rows: Array, first: int) -> Array:
    """The share of those rows of the square, the first of which is its row `first`."""
    p = rows.shape[1]
    width = -(-p // LANES) * LANES
    out = np.zeros((p, width), rows.dtype)
    _sum_lines(np.take(rows, np.arange(p + width), axis=1, mode="wrap"), first, out)
    return out[:, :p]


@kernel((INT, INT))
def _wrapped(shift: int, p: int) -> int:
    return shift - p if shift >= p else shift


@kernel((reads("uint16", 2), INT, writes("uint16", 2)), (reads("float64", 2), INT, writes("float64", 2)))
def _sum_lines(repeated: Array, first: int, out: Array) -> None:
    """Four rows at a time, which saves three of four loads and stores of the total."""
    p, width = out.shape
    rows = repeated.shape[0]
    for slope in range(p):
        total, shift = out[slope], slope * first % p
        twice, thrice, step = 2 * slope % p, 3 * slope % p, 4 * slope % p
        for r in range(0, rows - 3, 4):
            a, b = repeated[r, shift:], repeated[r + 1, _wrapped(shift + slope, p) :]
            c, d = repeated[r + 2, _wrapped(shift + twice, p) :], repeated[r + 3, _wrapped(shift + thrice, p) :]
            for i in range(width):
                total[i] += a[i] + b[i] + c[i] + d[i]
            shift = _wrapped(shift + step, p)
        for r in range(rows - rows % 4, rows):
            a = repeated[r, shift:]
            for i in range(width):
                total[i] += a[i]
            shift = _wrapped(shift + slope, p)


def ridgelet(gray: Array, size: int | None = None, wavelet: str = "db4", levels: int = 3) -> Ridgelet:
    """A 1-D wavelet transform along each optimally ordered Radon projection of the picture less its mean.

    The picture is resized to the prime `size`; by default a prime square stays as it is and any other becomes 257.
    """
    gray = checked_gray(gray)
    p = size or (len(gray) if _is_prime_square(gray) else 257)
    square = resize(gray, p, p)
    mean = float(square.mean())
    sums = finite_radon(square)
    order, angles = _optimal_ordering(p)
    coarse = (sums.ravel()[order] - p * mean) / np.sqrt(p)
    bands: list[Array] = []
    for _ in range(levels):
        coarse, detail = pywt.dwt(coarse, wavelet, "periodization")
        bands.insert(0, detail)
    return Ridgelet([coarse, *bands], angles, mean, wavelet)


def inverse_ridgelet(transform: Ridgelet) -> Array:
    """The p×p picture, as floats, exact to rounding error."""
    p = len(transform.angles) - 1
    sums = np.empty((p + 1, p))
    projections = pywt.waverec(transform.bands, transform.wavelet, "periodization")[:, :p]
    sums.ravel()[_optimal_ordering(p)[0]] = projections
    # Back-projection is the same transform with the slopes negated.
    back = finite_radon(sums[:p])[-np.arange(p) % p] + sums[p][:, None]
    return back / np.sqrt(p) + transform.mean


@cache
def _optimal_ordering(p: int) -> tuple[Array, Array]:
    """Indices into the flat Radon sums that order each projection along its shortest normal vector, and the angles.

    Slope m has the normals n·(−m, 1) mod p, for any n. Under the shortest, line l comes at position n·l.
    """
    multiples = np.arange(1, p // 2 + 1)
    down = (-np.arange(p)[:, None] * multiples + p // 2) % p - p // 2
    shortest = np.argmin(down**2 + multiples**2, axis=1)
    right = multiples[shortest]
    angles = np.append(np.degrees(np.arctan2(-down[np.arange(p), shortest], right)) % 180, 90)
    inverses = np.array([pow(int(n), -1, p) for n in (*right, 1)])
    order = np.arange(p + 1)[:, None] * p + inverses[:, None] * np.arange(p) % p
    by_angle = np.argsort(angles, kind="stable")
    return order[by_angle], angles[by_angle]


def _is_prime_square(array: Array) -> bool:
    if array.ndim != 2 or array.shape[0] != array.shape[1]:
        return False
    return len(array) > 1 and all(len(array) % divisor for divisor in range(2, isqrt(len(array)) + 1))
