"""Seven features of the grey-level run-length matrix, as the IBSI defines them."""

import numpy as np

from cervibench.arrays import Array
from cervibench.features.levels import OFFSETS, Angles, flat_steps, quantized
from cervibench.jit import INT, kernel, reads

NAMES = (
    "short_run_emphasis",
    "long_run_emphasis",
    "grey_level_non_uniformity",
    "run_length_non_uniformity",
    "run_percentage",
    "low_grey_level_run_emphasis",
    "high_grey_level_run_emphasis",
)


def glrlm(
    gray: Array, levels: int = 256, angles: Angles = tuple(OFFSETS), mask: Array | None = None
) -> dict[str, float]:
    """The features, computed per angle and averaged. The range 0 to 255 is cut into `levels` bins, numbered from 1.

    A run ends at the mask's edge. An empty mask is a ValueError.
    """
    framed = quantized(gray, levels, mask)
    grey, length = np.arange(1.0, levels + 1), np.arange(1.0, max(framed.shape) + 1)
    values = []
    for step in flat_steps(angles, framed.shape[1]):
        # A horizontal run is a vertical run of the transpose, which is counted a whole row at a time.
        picture, lean = (np.ascontiguousarray(framed.T), 0) if step == 1 else (framed, step + framed.shape[1])
        counts = _count_runs(picture, lean, levels, len(length))[:, :levels].astype(np.float64)
        by_length, by_level = counts.sum(axis=1), counts.sum(axis=0)
        runs = by_level.sum()
        sums = (by_length @ length**-2, by_length @ length**2, by_level @ by_level, by_length @ by_length)
        values.append(np.array([*sums, runs**2 / (by_length @ length), by_level @ grey**-2, by_level @ grey**2]) / runs)
    return dict(zip(NAMES, np.mean(values, axis=0).tolist()))


@kernel((reads("uint16", 2), INT, INT, INT))
def _count_runs(framed: Array, lean: int, levels: int, longest: int) -> Array:
    """counts[length − 1, level] of the runs that come from the row above, `lean` columns to the right."""
    height, width = framed.shape[0] - 2, framed.shape[1] - 2
    side = np.uint32(levels + 1)
    counts = np.zeros(longest * side, np.uint32)
    # Each pixel holds the cell that its run would fall in, were the run to end there.
    before, now = np.zeros(width + 2, np.uint32), np.zeros(width + 2, np.uint32)
    ends, ended = np.empty(width, np.uint8), np.empty(width + 1, np.uint32)
    for y in range(1, height + 1):
        own, above, below = framed[y, 1:], framed[y - 1, 1 + lean :], framed[y + 1, 1 - lean :]
        carried, cells = before[1 + lean :], now[1:]
        for x in range(width):
            longer, fresh = np.uint32(carried[x] + side), np.uint32(own[x])
            cells[x] = longer if own[x] == above[x] else fresh
        for x in range(width):
            ends[x] = (own[x] != below[x]) & (own[x] != levels)
        n = np.uint64(0)
        for x in range(width):  # gathered without a branch, which noise would make unpredictable
            ended[n] = cells[x]
            n += ends[x]
        for i in range(n):
            counts[ended[i]] += 1
        before, now = now, before
    return counts.reshape(longest, levels + 1)
