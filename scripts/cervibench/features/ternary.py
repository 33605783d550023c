"""The enhanced local ternary pattern (the ridgelet study, step 5)."""

import cv2
import numpy as np

from cervibench.arrays import Array, checked_gray
from cervibench.jit import kernel, reads


def eltp(gray: Array) -> Array:
    """81 bins: the joint histogram of (neighbours coded +1, neighbours coded −1) over the interior 3×3 windows.

    A neighbour is +1 or −1 where it differs from the window's mean by the window's median absolute deviation or
    more. A difference of zero is 0 even when that deviation is zero.
    """
    gray = checked_gray(gray, 3)
    counts = _count(gray, cv2.medianBlur(gray, 3))
    return counts / counts.sum()


@kernel((reads("uint8", 2), reads("uint8", 2)))
def _count(gray: Array, median: Array) -> Array:
    width = gray.shape[1] - 2
    counts = np.zeros(81, np.int64)
    spread = np.empty((9, width), np.uint8)
    total, codes = np.empty(width, np.int16), np.empty(width, np.uint8)
    for y in range(gray.shape[0] - 2):
        total[:] = 0
        codes[:] = 0
        middle = median[y + 1, 1:]
        for k in range(9):
            row, out = gray[y + k // 3, k % 3 :], spread[k]
            for x in range(width):
                total[x] += row[x]
                out[x] = max(row[x], middle[x]) - min(row[x], middle[x])
        for done in range(5):  # five bubble passes put the median in place
            for k in range(8 - done):
                low, high = spread[k], spread[k + 1]
                for x in range(width):
                    low[x], high[x] = min(low[x], high[x]), max(low[x], high[x])
        deviation = spread[4]
        for k in (0, 1, 2, 3, 5, 6, 7, 8):
            row = gray[y + k // 3, k % 3 :]
            for x in range(width):  # times 9, to stay in whole numbers
                difference, limit = np.int16(9 * row[x] - total[x]), max(np.int16(9 * deviation[x]), np.int16(1))
                codes[x] += 9 * (difference >= limit) + (np.int16(-difference) >= limit)
        for x in range(width):
            counts[codes[x]] += 1
    return counts
