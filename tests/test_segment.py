import numpy as np
import pytest
from hypothesis import given
from skimage import draw, filters

from cervibench.segment.morphology import (
    dark_lesion,
    dark_nucleus,
    largest_inner_component,
    opened_region,
    three_class_otsu,
    thresholded,
)
from cervibench.segment.regions import centred_window, measure, overlay, pixel_counts
from pictures import blurred_noise, small_grays


def disc(centre, radius):
    mask = np.zeros((100, 120), bool)
    mask[draw.disk(centre, radius, shape=mask.shape)] = True
    return mask


@pytest.mark.parametrize(
    ("segment", "inside", "outside"),
    [
        (lambda gray: dark_nucleus(gray, classes=2), 60, 200),
        (lambda gray: opened_region(thresholded(gray)), 200, 90),
        (lambda gray: opened_region(thresholded(gray, bright=False)), 90, 200),
        (dark_lesion, 40, 150),
    ],
)
def test_a_plain_disc_is_found(segment, inside, outside):
    truth = disc((50, 60), 20)
    noise = np.random.default_rng(0).normal(0, 8, truth.shape)
    _, extra, missed, hits = pixel_counts(truth, segment((np.where(truth, inside, outside) + noise).astype(np.uint8)))
    assert extra + missed < 0.05 * hits


def test_the_central_component_beats_a_larger_one_in_a_corner():
    found = dark_nucleus(np.where(disc((50, 60), 12) | disc((0, 0), 35), 50, 200).astype(np.uint8))
    assert found[50, 60] and not found[5, 5]


def test_three_classes_find_the_nucleus_where_two_take_the_cell():
    cell, nucleus = disc((50, 60), 40), disc((50, 60), 10)
    gray = (220 - 90 * cell - 60 * nucleus + np.random.default_rng(0).normal(0, 5, cell.shape)).astype(np.uint8)
    assert (dark_nucleus(gray) ^ nucleus).sum() < 10 and (dark_nucleus(gray, classes=2) ^ cell).sum() < 30


@pytest.mark.parametrize("seed", range(3))
def test_three_class_otsu_is_scikit_images(seed):
    gray = blurred_noise((60, 70), seed=seed)
    assert three_class_otsu(gray) == pytest.approx(filters.threshold_multiotsu(gray), abs=1)


@given(small_grays())
def test_three_class_otsu_leaves_the_least_variance_within_the_classes(gray):
    def within(cuts):
        classes = np.digitize(gray, cuts, right=True)
        return sum(gray[classes == number].var() * (classes == number).sum() for number in np.unique(classes))

    values = np.unique(gray)[:: 1 + len(np.unique(gray)) // 12]
    assert within(three_class_otsu(gray)) <= min(within((a, b)) for a in values for b in values if a <= b) + 1e-6


def test_a_dark_rim_is_no_lesion():
    rim, large, small = ~disc((50, 60), 48), disc((50, 45), 12), disc((50, 85), 6)
    np.testing.assert_array_equal(largest_inner_component(rim | large | small), large)
    assert not largest_inner_component(rim).any()


def test_the_opening_cuts_a_thin_bridge_and_the_central_region_stays():
    binary = disc((50, 60), 15) | disc((15, 15), 12)
    binary[draw.line(50, 60, 15, 15)] = True
    region = opened_region(binary)
    assert region[50, 60] and not region[15, 15]


def test_measurements():
    mask = np.zeros((20, 30), bool)
    assert set(measure(mask).values()) == {0}
    mask[2:7, 3:13] = True
    assert measure(mask) == {"perimeter": 26, "area": 50, "width": 10, "height": 5}
    drawn = overlay(np.zeros((20, 30, 3), np.uint8), mask).any(axis=2)
    assert drawn[2, 8] and not drawn[4, 8] and not drawn[15, 8]


def test_the_region_stays_inside():
    gray = np.arange(12000).reshape(100, 120)
    np.testing.assert_array_equal(gray[centred_window(disc((2, 118), 2), 50)], gray[:50, -50:])
    assert gray[:30][centred_window(np.zeros((30, 120), bool), 50)].shape == (30, 50)
