"""The overlap of two masks."""

import numpy as np

from cervibench.arrays import Array


def dice(counts: Array) -> Array:
    """From [..., (true negative, false positive, false negative, true positive)] pixels. 1 if both masks are empty."""
    _, extra, missed, hits = np.moveaxis(counts, -1, 0)
    total = 2 * hits + extra + missed
    return np.divide(2 * hits, total, out=np.ones(total.shape), where=total > 0)
