import numpy as np
import pytest
from hypothesis import given
from skimage.filters import threshold_otsu

from cervibench.features import ccr, cs_ltp, ics_ts, lbp, oc_lbp
from cervibench.features.spectra import all_spectra, window_coverage
from pictures import blurred_noise, small_grays, windows

WORKED = np.array([[233, 200, 195], [255, 200, 56], [26, 48, 120]], np.uint8)


def number(bits):
    return int("".join(str(int(bit)) for bit in bits), 2)


def naive_spectra(gray):
    def trit(difference):
        return 0 if difference < -3 else 2 if difference > 3 else 1

    found = {name: np.zeros(bins) for name, bins in {"lbp": 256, "oc_lbp": 32, "cs_ltp": 9, "ics_ts": 18}.items()}
    for (a, b, c), (d, e, f), (g, h, i) in windows(gray):
        found["lbp"][number(v >= e for v in (a, b, c, f, i, h, g, d))] += 1
        found["oc_lbp"][[number(v >= e for v in (d, b, f, h)), 16 + number(v >= e for v in (g, a, c, i))]] += 1
        found["cs_ltp"][trit(d - f) + 3 * trit(h - b)] += 1
        found["ics_ts"][[trit(d - f) + 3 * trit(h - b), 9 + trit(g - c) + 3 * trit(i - a)]] += 1
    return {name: counts / counts.sum() for name, counts in found.items()}


def test_the_papers_worked_codes():
    assert np.flatnonzero(lbp(WORKED)).tolist() == [193]
    assert np.flatnonzero(oc_lbp(WORKED)).tolist() == [12, 16 + 4]
    assert np.flatnonzero(cs_ltp(WORKED)).tolist() == [2]
    assert np.flatnonzero(ics_ts(WORKED)).tolist() == [2, 9 + 0]
    assert np.flatnonzero(ccr(WORKED)).tolist() == [0b111110000]


@given(small_grays())
def test_spectra_match_a_naive_loop(gray):
    together = all_spectra(gray)
    for function in (lbp, oc_lbp, cs_ltp, ics_ts):
        expected = naive_spectra(gray)[function.__name__]
        np.testing.assert_allclose(function(gray), expected, atol=1e-12)
        np.testing.assert_allclose(together[function.__name__], expected, atol=1e-12)


def test_ccr_matches_a_naive_loop():
    gray = blurred_noise((30, 41), 1)
    codes = [number(window.ravel()) for window in windows(gray > threshold_otsu(gray))]
    np.testing.assert_allclose(ccr(gray), np.bincount(codes, minlength=512) / len(codes))


def test_a_constant_picture_has_one_code():
    assert np.flatnonzero(lbp(np.full((5, 5), 7, np.uint8))).tolist() == [255]


def test_coverage_weights_give_the_mean_of_the_sub_images():
    gray = blurred_noise((40, 50), 1)
    rng = np.random.default_rng(1)
    tops, lefts = rng.integers(0, 40 - 15, 30), rng.integers(0, 50 - 15, 30)
    expected = np.mean([lbp(gray[y : y + 16, x : x + 16]) for y, x in zip(tops, lefts)], axis=0)
    np.testing.assert_allclose(lbp(gray, window_coverage(gray.shape, 16, 30, np.random.default_rng(1))), expected)


@pytest.mark.parametrize("bad", [np.zeros((2, 9), np.uint8), np.zeros((5, 5)), np.zeros((5, 5, 3), np.uint8)])
def test_wrong_arrays_are_refused(bad):
    with pytest.raises(ValueError, match="expected"):
        lbp(bad)
