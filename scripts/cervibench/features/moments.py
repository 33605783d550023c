"""Image moments (the ridgelet study, step 4)."""

import cv2
import numpy as np
from numpy.polynomial import legendre

from cervibench.arrays import Array, checked_gray


def legendre_moments(gray: Array, order: int = 4) -> Array:
    """λ_pq = (2p + 1)(2q + 1) × the mean of P_p(x) P_q(y) gray / 255, for p + q ≤ order, ordered by p and then q.

    x and y are the pixel centres, with the picture mapped onto [−1, 1]².
    """
    gray = checked_gray(gray)
    down, across = (
        legendre.legvander((2 * np.arange(n) + 1) / n - 1, order) * (2 * np.arange(order + 1) + 1) / n
        for n in gray.shape
    )
    moments = across.T @ (down.T @ gray).T / 255
    return moments[np.add.outer(np.arange(order + 1), np.arange(order + 1)) <= order]


def from_legendre_moments(moments: Array, order: int, shape: tuple[int, ...]) -> Array:
    """The picture that the moments describe, from 0 to about 1: the sum of λ_pq P_p(x) P_q(y)."""
    grid = np.zeros((order + 1, order + 1))
    grid[np.add.outer(np.arange(order + 1), np.arange(order + 1)) <= order] = moments
    down, across = ((2 * np.arange(n) + 1) / n - 1 for n in shape)
    return legendre.leggrid2d(across, down, grid).T


def hu_moments(gray: Array) -> Array:
    """Hu's seven invariants of gray / 255, each as a signed root that makes it of first degree. Zero if all black.

    The raw invariants are of degree 1 to 4 in the normalised central moments and so differ by many powers of ten.
    """
    invariants = cv2.HuMoments(cv2.moments(checked_gray(gray))).ravel() * 255.0 ** np.array([1, 2, 3, 3, 6, 4, 6])
    return np.sign(invariants) * np.abs(invariants) ** (1 / np.array([1, 2, 2, 2, 4, 3, 4]))
