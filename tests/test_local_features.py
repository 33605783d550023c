from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from scipy import special, stats
from skimage import measure

from cervibench.features import eltp, grey_level_maps, hu_moments, legendre_moments, trinary_maps
from cervibench.features.moments import from_legendre_moments
from cervibench.features.summaries import summarize
from pictures import blurred_noise, small_grays, windows


@given(small_grays())
def test_eltp_matches_a_naive_loop(gray):
    expected = np.zeros((9, 9))
    for window in windows(gray):
        limit = int(stats.median_abs_deviation(window, axis=None))
        gaps = [int(value) - Fraction(int(window.sum()), 9) for value in np.delete(window, 4)]
        expected[sum(gap > 0 and gap >= limit for gap in gaps), sum(gap < 0 and -gap >= limit for gap in gaps)] += 1
    np.testing.assert_allclose(eltp(gray), expected.ravel() / expected.sum())


@given(small_grays())
def test_maps_match_their_definitions(gray):
    w = windows(gray).reshape(-1, 9)
    centre, around = w[:, 4], w[:, [0, 1, 2, 5, 8, 7, 6, 3]]
    expected = [centre - w.min(1), w.max(1) - centre, centre - w.mean(1), w.std(1), centre]
    expected += [np.packbits(sign * (around - centre[:, None]) >= 4, axis=1)[:, 0] for sign in (1, -1)]
    for found, wanted in zip((grey_level_maps(gray) | trinary_maps(gray)).values(), expected, strict=True):
        np.testing.assert_allclose(found.ravel(), wanted, atol=1e-3)


def test_legendre_moments_recover_a_polynomial():
    y, x = np.meshgrid(np.linspace(-1, 1, 601)[1::2], np.linspace(-1, 1, 801)[1::2], indexing="ij")
    gray = np.rint(255 * (0.5 + 0.3 * special.eval_legendre(2, x) * y)).astype(np.uint8)
    expected = [{(0, 0): 0.5, (2, 1): 0.3}.get((p, q), 0) for p in range(5) for q in range(5 - p)]
    np.testing.assert_allclose(legendre_moments(gray), expected, atol=2e-3)


def test_hu_moments_match_scikit_image():
    gray = blurred_noise((40, 60), 6)
    expected = measure.moments_hu(measure.moments_normalized(measure.moments_central(gray.T / 255)))
    found = hu_moments(gray)
    np.testing.assert_allclose(np.sign(found) * abs(found) ** [1, 2, 2, 2, 4, 3, 4], expected, rtol=1e-6)


def test_summaries_match_scipy():
    values = np.random.default_rng(0).gamma(2, size=5000)
    expected = [values.mean(), values.std(), stats.skew(values), stats.kurtosis(values)]
    assert summarize(values) == pytest.approx(expected, rel=1e-4)
    assert summarize(np.full(9, 3)).tolist() == [3, 0, 0, 0]


def test_a_polynomial_picture_comes_back_from_its_moments():
    down, across = np.mgrid[-1:1:120j, -1:1:160j]
    gray = np.rint(120 + 60 * across - 40 * down**2 + 20 * across * down).astype(np.uint8)
    np.testing.assert_allclose(255 * from_legendre_moments(legendre_moments(gray, 3), 3, gray.shape), gray, atol=1)
