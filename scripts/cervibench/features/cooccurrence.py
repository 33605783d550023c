"""The grey-level co-occurrence matrix and eight features of it, as the IBSI defines them."""

import numpy as np

from cervibench.arrays import Array
from cervibench.features.levels import OFFSETS, Angles, flat_steps, quantized
from cervibench.jit import BOOL, INT, kernel, reads

NAMES = (
    "contrast",
    "homogeneity",
    "correlation",
    "cluster_shade",
    "cluster_prominence",
    "entropy",
    "maximum_probability",
    "energy",
)
COUNT_LOG_COUNT = np.arange(1024) * np.log2(np.maximum(np.arange(1024), 1))


def glcm(
    gray: Array, levels: int = 256, angles: Angles = tuple(OFFSETS), mask: Array | None = None, symmetric: bool = True
) -> dict[str, float]:
    """The features at distance 1, computed per angle and averaged. The range 0 to 255 is cut into `levels` equal bins.

    Homogeneity is Σ p / (1 + |i − j|), entropy is in bits and energy is Σ p². Without variance, correlation is 1.
    Angles without a pair are left out; with no pair at all (a one-pixel mask) the values are a constant picture's.
    An empty mask is a ValueError.
    """
    matrices = [matrix for matrix in _matrices(gray, levels, angles, mask) if matrix[:-1, :-1].any()]
    values = [_features(matrix, symmetric, COUNT_LOG_COUNT) for matrix in matrices or [np.ones((2, 2), np.uint32)]]
    return dict(zip(NAMES, np.mean(values, axis=0).tolist()))


def matrix_features(counts: Array) -> dict[str, float]:
    """The same features of any square matrix of counts. One without any count gives a constant picture's."""
    framed = np.pad(counts if counts.any() else [[1]], (0, 1)).astype(np.uint32)
    return dict(zip(NAMES, _features(framed, False, COUNT_LOG_COUNT).tolist()))


def cooccurrence_matrices(
    gray: Array, levels: int = 256, angles: Angles = tuple(OFFSETS), mask: Array | None = None
) -> Array:
    """counts[angle, i, j] of pixels at level i whose neighbour is at level j, both inside the mask."""
    return np.stack(_matrices(gray, levels, angles, mask))[:, :-1, :-1]


def _matrices(gray: Array, levels: int, angles: Angles, mask: Array | None) -> list[Array]:
    framed = quantized(gray, levels, mask)
    return [_count_pairs(framed.ravel(), step, levels + 1) for step in flat_steps(angles, framed.shape[1])]


@kernel((reads("uint16", 1), INT, INT))
def _count_pairs(flat: Array, step: int, side: int) -> Array:
    """The last row and column collect the pairs that leave the mask."""
    own, other = flat[max(0, -step) :], flat[max(0, step) :]
    counts = np.zeros(side * side, np.uint32)
    # Four distant parts of the picture in turn, so that a smooth one does not keep hitting the same counter.
    total = flat.size - abs(step)
    part = total // 4
    cells = np.empty((4, 1024), np.uint32)
    for start in range(0, part, 1024):
        n = min(1024, part - start)
        for lane in range(4):
            first, second, out = own[lane * part + start :], other[lane * part + start :], cells[lane]
            for i in range(n):
                out[i] = np.uint32(first[i]) * np.uint32(side) + np.uint32(second[i])
        for i in range(n):
            for lane in range(4):
                counts[cells[lane, i]] += 1
    for i in range(4 * part, total):
        counts[own[i] * side + other[i]] += 1
    return counts.reshape(side, side)


@kernel((reads("uint32", 2), BOOL, reads("float64", 1)))
def _features(counts: Array, symmetric: bool, count_log_count: Array) -> Array:
    """One pass over the cells (over half of them, if symmetric) gathers the marginals; the rest follows from those."""
    levels = counts.shape[0] - 1
    rows, columns, gaps, sums = np.zeros(levels), np.zeros(levels), np.zeros(levels), np.zeros(2 * levels)
    squares = information = largest = 0.0
    for i in range(levels):
        in_row = 0.0
        for j in range(i if symmetric else 0, levels):
            count = np.int64(counts[i, j]) + (np.int64(counts[j, i]) if symmetric else 0)
            if count == 0:
                continue
            cells = 2.0 if symmetric and i != j else 1.0
            mass = cells * count
            in_row += mass
            columns[j] += mass
            gaps[abs(i - j)] += mass
            sums[i + j] += mass
            squares += mass * count
            information += cells * (count_log_count[count] if count < count_log_count.size else count * np.log2(count))
            largest = max(largest, float(count))
        rows[i] = in_row
    total = row_mean = column_mean = 0.0
    for i in range(levels):
        if symmetric:
            rows[i] = columns[i] = (rows[i] + columns[i]) / 2
        total += rows[i]
        row_mean += i * rows[i]
        column_mean += i * columns[i]
    row_mean, column_mean = row_mean / total, column_mean / total
    contrast = homogeneity = row_spread = column_spread = tendency = shade = prominence = 0.0
    for i in range(levels):
        contrast += i * i * gaps[i]
        homogeneity += gaps[i] / (1 + i)
        row_spread += (i - row_mean) ** 2 * rows[i]
        column_spread += (i - column_mean) ** 2 * columns[i]
    for k in range(2 * levels):
        centred = k - row_mean - column_mean
        tendency += centred**2 * sums[k]
        shade += centred**3 * sums[k]
        prominence += centred**4 * sums[k]
    spread = np.sqrt(row_spread * column_spread)
    correlation = (tendency - row_spread - column_spread) / (2 * spread) if spread > 0 else 1.0
    entropy = max(np.log2(total) - information / total, 0.0) if largest < total else 0.0
    averaged = (contrast / total, homogeneity / total, correlation, shade / total, prominence / total)
    return np.array((*averaged, entropy, largest / total, squares / total**2))
