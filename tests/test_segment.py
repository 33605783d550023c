import numpy as np
import pytest
from skimage import draw

from cervibench.segment.morphology import bright_lesion, dark_lesion, dark_nucleus
from cervibench.segment.regions import centred_region, measure, overlay, pixel_counts


def disc(centre, radius):
    mask = np.zeros((100, 120), bool)
    mask[draw.disk(centre, radius, shape=mask.shape)] = True
    return mask


@pytest.mark.parametrize(
    ("segment", "inside", "outside"), [(dark_nucleus, 60, 200), (bright_lesion, 200, 90), (dark_lesion, 40, 150)]
)
def test_a_plain_disc_is_found(segment, inside, outside):
    truth = disc((50, 60), 20)
    noise = np.random.default_rng(0).normal(0, 8, truth.shape)
    _, extra, missed, hits = pixel_counts(truth, segment((np.where(truth, inside, outside) + noise).astype(np.uint8)))
    assert extra + missed < 0.05 * hits


def test_the_central_component_beats_a_larger_one_in_a_corner():
    found = dark_nucleus(np.where(disc((50, 60), 12) | disc((0, 0), 35), 50, 200).astype(np.uint8))
    assert found[50, 60] and not found[5, 5]


def test_measurements():
    mask = np.zeros((20, 30), bool)
    assert set(measure(mask).values()) == {0}
    mask[2:7, 3:13] = True
    assert measure(mask) == {"perimeter": 26, "area": 50, "width": 10, "height": 5}
    drawn = overlay(np.zeros((20, 30, 3), np.uint8), mask).any(axis=2)
    assert drawn[2, 8] and not drawn[4, 8] and not drawn[15, 8]


def test_the_region_stays_inside():
    gray = np.arange(12000).reshape(100, 120)
    np.testing.assert_array_equal(centred_region(gray, disc((2, 118), 2), 50), gray[:50, -50:])
    assert centred_region(gray[:30], np.zeros((30, 120), bool), 50).shape == (30, 50)
