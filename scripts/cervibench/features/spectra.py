"""The five 3×3 texture spectra of Aguilar-Santiago et al. (2023). Codes are counted on interior pixels only.

`weights`, where a function takes it, has one count per interior pixel; see `window_coverage`.
"""

import cv2
import numpy as np

from cervibench.arrays import Array, checked_gray
from cervibench.jit import INT, kernel, reads


def lbp(gray: Array, weights: Array | None = None) -> Array:
    """256 bins. A bit is set where the neighbour ≥ the centre, clockwise from the top left as the highest bit."""
    return _histogram(_lbp_codes(checked_gray(gray, 3)), 256, weights)


def oc_lbp(gray: Array, weights: Array | None = None) -> Array:
    """16 + 16 bins: the LBP bits (left, top, right, bottom), then (bottom left, top left, top right, bottom right)."""
    return _orthogonal(lbp(gray, weights))


def cs_ltp(gray: Array, threshold: int = 3, weights: Array | None = None) -> Array:
    """9 bins: t(left − right) + 3 t(bottom − top), where t is 0 below −threshold, 2 above threshold, else 1."""
    return 2 * ics_ts(gray, threshold, weights)[:9]


def ics_ts(gray: Array, threshold: int = 3, weights: Array | None = None) -> Array:
    """9 + 9 bins: CS-LTP, then t(bottom left − top right) + 3 t(bottom right − top left)."""
    joint = _histogram(_symmetric_codes(checked_gray(gray, 3), threshold), 81, weights).reshape(9, 9)
    return np.concatenate([joint.sum(axis=0), joint.sum(axis=1)]) / 2


def ccr(gray: Array, weights: Array | None = None) -> Array:
    """512 bins: the 3×3 patterns of the picture above its Otsu threshold, by rows, top left as the highest bit."""
    binary = cv2.threshold(checked_gray(gray, 3), 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
    return _histogram(_cluster_codes(binary), 512, weights)


def all_spectra(gray: Array, threshold: int = 3, weights: Array | None = None) -> dict[str, Array]:
    """All five, from three passes."""
    binary, ternary = lbp(gray, weights), ics_ts(gray, threshold, weights)
    return {
        "lbp": binary,
        "oc_lbp": _orthogonal(binary),
        "cs_ltp": 2 * ternary[:9],
        "ics_ts": ternary,
        "ccr": ccr(gray, weights),
    }


def window_coverage(shape: tuple[int, ...], side: int, count: int, rng: np.random.Generator) -> Array:
    """How many of `count` random side×side sub-images hold each interior pixel's 3×3 window.

    A spectrum weighted by this equals the mean of the sub-images' spectra. Sub-images are clipped to the picture.
    """
    height, width = shape[0] - 2, shape[1] - 2
    tall, wide = min(side - 2, height), min(side - 2, width)
    top, left = rng.integers(0, height - tall + 1, count), rng.integers(0, width - wide + 1, count)
    corners = np.zeros((height + 1, width + 1), np.float32)
    for down, right, sign in ((0, 0, 1), (0, wide, -1), (tall, 0, -1), (tall, wide, 1)):
        np.add.at(corners, (top + down, left + right), sign)
    return cv2.integral(corners, sdepth=cv2.CV_32F)[1:-1, 1:-1].astype(np.int32)


def _orthogonal(spectrum: Array) -> Array:
    bits = spectrum.reshape((2,) * 8)  # axes clockwise from the top left
    return np.concatenate([np.einsum(f"abcdefgh->{kept}", bits).ravel() for kept in ("hbdf", "gace")]) / 2


def _histogram(codes: Array, bins: int, weights: Array | None) -> Array:
    if weights is None:
        counts = _count(codes.ravel(), bins).sum(axis=0)
    elif weights.shape == codes.shape:
        counts = _weigh(codes.ravel(), np.ascontiguousarray(weights, np.int32).ravel(), bins).sum(axis=0)
    else:
        raise ValueError(f"expected weights of shape {codes.shape}, got {weights.shape}")
    return counts / counts.sum()


# Four tables in turn: in a smooth picture one counter would wait on its own last increment.
@kernel((reads("uint16", 1), INT))
def _count(codes: Array, bins: int) -> Array:
    counts = np.zeros((4, bins), np.int64)
    for block in range(codes.size // 4):
        for lane in range(4):
            counts[lane, codes[np.uint64(4 * block + lane)]] += 1
    for code in codes[codes.size // 4 * 4 :]:
        counts[0, code] += 1
    return counts


@kernel((reads("uint16", 1), reads("int32", 1), INT))
def _weigh(codes: Array, weights: Array, bins: int) -> Array:
    counts = np.zeros((4, bins), np.int64)
    for i in range(codes.size):
        counts[i & 3, codes[i]] += weights[i]
    return counts


@kernel((reads("uint8", 2),))
def _lbp_codes(gray: Array) -> Array:
    codes = np.empty((gray.shape[0] - 2, gray.shape[1] - 2), np.uint16)
    for y in range(codes.shape[0]):
        top, mid, low, out = gray[y], gray[y + 1], gray[y + 2], codes[y]
        for x in range(codes.shape[1]):
            centre = mid[x + 1]
            out[x] = (
                (top[x] >= centre) << 7
                | (top[x + 1] >= centre) << 6
                | (top[x + 2] >= centre) << 5
                | (mid[x + 2] >= centre) << 4
                | (low[x + 2] >= centre) << 3
                | (low[x + 1] >= centre) << 2
                | (low[x] >= centre) << 1
                | (mid[x] >= centre)
            )
    return codes


@kernel((reads("uint8", 2), INT))
def _symmetric_codes(gray: Array, threshold: int) -> Array:
    """The cross code plus 9 times the diagonal code."""
    codes = np.empty((gray.shape[0] - 2, gray.shape[1] - 2), np.uint16)
    above, below = np.int16(threshold), np.int16(-threshold)

    def trit(first: int, second: int) -> np.uint16:
        difference = np.int16(np.int16(first) - np.int16(second))
        return np.uint16(np.uint16(difference >= below) + np.uint16(difference > above))

    for y in range(codes.shape[0]):
        top, mid, low, out = gray[y], gray[y + 1], gray[y + 2], codes[y]
        for x in range(codes.shape[1]):
            cross = trit(mid[x], mid[x + 2]) + 3 * trit(low[x + 1], top[x + 1])
            out[x] = cross + 9 * trit(low[x], top[x + 2]) + 27 * trit(low[x + 2], top[x])
    return codes


@kernel((reads("uint8", 2),))
def _cluster_codes(binary: Array) -> Array:
    codes = np.zeros((binary.shape[0] - 2, binary.shape[1] - 2), np.uint16)
    for y in range(codes.shape[0]):
        out = codes[y]
        for down in range(3):
            row = binary[y + down]
            for x in range(codes.shape[1]):
                out[x] = out[x] << 3 | row[x] << 2 | row[x + 1] << 1 | row[x + 2]
    return codes
