import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from skimage import restoration, transform
from skimage.registration import phase_cross_correlation

from cervibench.preprocess import (
    ahe,
    denoise,
    finite_radon,
    inverse_ridgelet,
    mask_image,
    register,
    ridgelet,
    superpose,
    translate,
)
from pictures import blurred_noise, small_grays


@pytest.mark.parametrize("shape", [(64, 80), (51, 77)])
def test_denoise_matches_scikit_image(shape):
    noisy = np.clip(blurred_noise(shape, 3) + np.random.default_rng(1).normal(0, 10, shape), 0, 255).astype(np.uint8)
    expected = 255 * restoration.denoise_wavelet(noisy, wavelet="sym4", wavelet_levels=2)
    assert np.abs(denoise(noisy) - expected).max() < 0.6


@pytest.mark.parametrize(("value", "side"), list(itertools.product([0, 77, 255], [1, 5, 64])))
def test_denoise_keeps_a_constant_picture(value, side):
    gray = np.full((side, side), value, np.uint8)
    np.testing.assert_array_equal(denoise(gray), gray)


def naive_ahe(gray, size):
    reach = size // 2
    padded = np.pad(gray, 2 * reach, mode="reflect")
    out = np.zeros_like(gray)
    for y, x in np.ndindex(gray.shape):
        for down, right in set(itertools.product([0, reach, 2 * reach], repeat=2)) - {(reach, reach)}:
            window = padded[y + down : y + down + size, x + right : x + right + size]
            lowest = (window == window.min()).sum()
            flat = lowest == size**2
            value = gray[y, x] if flat else 255 * ((window <= gray[y, x]).sum() - lowest) / (size**2 - lowest)
            out[y, x] = max(out[y, x], int(value + 0.5))
    return out


@given(small_grays(2), st.sampled_from([3, 5, 15]))
def test_ahe_matches_a_naive_loop(gray, size):
    np.testing.assert_array_equal(ahe(gray, size), naive_ahe(gray, size))


def test_ahe_across_chunks():
    gray = blurred_noise((70, 90)) // 8
    np.testing.assert_array_equal(ahe(gray), naive_ahe(gray, 3))


@pytest.mark.parametrize("p", [2, 7, 31, 257, 263])
def test_finite_radon_matches_scikit_image(p):
    gray = np.random.default_rng(p).integers(0, 256, (p, p), np.uint8)
    gray[:, 0] = 255
    np.testing.assert_array_equal(finite_radon(gray), transform.frt2(gray.astype(np.int64)))


def test_finite_radon_needs_a_prime():
    with pytest.raises(ValueError, match="prime"):
        finite_radon(np.zeros((9, 9), np.uint8))


@pytest.mark.parametrize("p", [5, 31, 257])
def test_ridgelet_round_trip(p):
    gray = np.random.default_rng(p).integers(0, 256, (p, p), np.uint8)
    np.testing.assert_allclose(inverse_ridgelet(ridgelet(gray)), gray, atol=1e-8)


def test_optimal_ordering_makes_a_ridge_smooth():
    y, x = np.indices((257, 257))
    result = ridgelet(np.rint(128 + 100 * np.cos(2 * np.pi * (2 * y + 3 * x) / 257)).astype(np.uint8))
    energy = [(band**2).sum(axis=1) for band in result.bands]
    assert energy[0].max() > 0.99 * np.sum(energy)
    assert result.angles[energy[0].argmax()] == pytest.approx(180 - np.degrees(np.arctan2(2, 3)))


@pytest.mark.parametrize(("side", "sigma"), [(64, 2), (128, 3), (256, 2), (256, 5)])
def test_shifted_crops_of_blurred_noise(side, sigma):
    field = blurred_noise((side + 20, side + 20), sigma)
    result = register(field[5 : side + 5, 3 : side + 3], field[:side, :side])
    assert result.shift == pytest.approx((5, 3), abs=0.5)
    assert result.angle == pytest.approx(0, abs=0.5)


@pytest.mark.parametrize("shape", [(128, 128), (240, 320), (480, 640)])
@pytest.mark.parametrize(
    ("angle", "scale", "shift"), [(7, 1, (0, 0)), (-23.4, 1, (6.5, -4)), (15, 1.15, (-3, 8)), (140, 0.9, (2, 2))]
)
def test_known_motions_are_recovered(shape, angle, scale, shift):
    field = blurred_noise((1000, 1000), 2.5)
    corner, centre = (1000 - np.array(shape)) // 2, (np.array(shape) - 1) / 2
    reference = field[corner[0] : corner[0] + shape[0], corner[1] : corner[1] + shape[1]]
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    matrix = scale * np.array([[cos, -sin], [sin, cos]])
    moving = ndimage.affine_transform(field, matrix, corner + centre + shift - matrix @ centre, shape)
    result = register(moving, reference)
    assert result.angle == pytest.approx(angle, abs=0.5)
    assert result.scale == pytest.approx(scale, abs=0.01)
    assert result.shift == pytest.approx(shift, abs=0.5)
    middle = np.s_[shape[0] // 3 : -shape[0] // 3, shape[1] // 3 : -shape[1] // 3]
    assert np.abs(result.image[middle] - reference[middle].astype(int)).mean() < 4


@pytest.mark.parametrize("moving", [blurred_noise((200, 200), seed=5), np.zeros((200, 200), np.uint8)])
def test_a_weak_peak_leaves_the_picture(moving):
    result = register(moving, blurred_noise((200, 200)))
    assert not result.applied
    np.testing.assert_array_equal(result.image, moving)


def test_superposition_follows_the_names_order():
    rgb = np.tile(np.array([10, 20, 30], np.uint8), (4, 4, 1))
    mixed = superpose(rgb, mask_image(rgb, [(1, 0, 2, 1)]), "MR+OB+OR")
    assert (mixed[0, 1].tolist(), mixed[1, 1].tolist()) == ([10, 30, 10], [0, 30, 10])
    assert np.count_nonzero(mixed[..., 0]) == 2


@pytest.mark.parametrize("shift", [(7.5, -12), (-3, 4.5), (0, 0)])
@pytest.mark.parametrize("shape", [(90, 120), (75, 61)])
def test_the_translation_is_scikit_images_at_an_upsampling_of_two(shift, shape):
    reference = blurred_noise(shape)
    moving = ndimage.shift(reference, shift, mode="grid-wrap")
    centred = [picture - picture.mean() for picture in (reference, moving)]
    expected = phase_cross_correlation(*centred, upsample_factor=2, normalization=None)[0]
    found = translate(moving, reference)
    assert found.shift == tuple(expected) == (-shift[0], -shift[1])
    assert np.abs(found.image.astype(int) - reference)[15:-15, 15:-15].mean() < 2


def test_the_translation_moves_an_unrelated_picture_and_leaves_a_flat_one():
    reference = blurred_noise((60, 80))
    assert any(translate(blurred_noise((60, 80), seed=1), reference).shift)
    assert translate(np.full((3, 4), 9, np.uint8), reference).shift == (0, 0)
