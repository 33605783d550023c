import csv
import itertools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cervibench.features import glcm, glrlm
from cervibench.features.cooccurrence import cooccurrence_matrices, matrix_features
from pictures import blurred_noise, small_grays

STEPS = {0: (0, 1), 45: (-1, 1), 90: (-1, 0), 135: (-1, -1)}
IBSI = {
    "contrast": "cm_contrast_d1",
    "homogeneity": "cm_inv_diff_d1",
    "correlation": "cm_corr_d1",
    "cluster_shade": "cm_clust_shade_d1",
    "cluster_prominence": "cm_clust_prom_d1",
    "entropy": "cm_joint_entr_d1",
    "maximum_probability": "cm_joint_max_d1",
    "energy": "cm_energy_d1",
    "short_run_emphasis": "rlm_sre",
    "long_run_emphasis": "rlm_lre",
    "grey_level_non_uniformity": "rlm_glnu",
    "run_length_non_uniformity": "rlm_rlnu",
    "run_percentage": "rlm_r_perc",
    "low_grey_level_run_emphasis": "rlm_lgre",
    "high_grey_level_run_emphasis": "rlm_hgre",
}
cases = given(small_grays(1), st.sampled_from([2, 8, 255, 256]), st.sampled_from(list(STEPS)), st.booleans())


def level_map(gray, levels, masked):
    mask = np.random.default_rng(0).random(gray.shape) < (0.8 if masked else 1)
    mask[0, 0] = True
    return mask, {(y, x): int(gray[y, x]) * levels // 256 for y, x in np.argwhere(mask).tolist()}


def test_ibsi_phantom(shared):
    phantom = json.loads((shared / "reference/ibsi/phantom.json").read_text())
    with (shared / "reference/ibsi/reference_values.csv").open() as file:
        published = {row["feature"]: float(row["reference"]) for row in csv.DictReader(file)}
    grays, masks = np.array(phantom["image"], np.uint8) - 1, np.array(phantom["mask"], bool)
    slices = [glcm(gray, mask=mask) | glrlm(gray, mask=mask) for gray, mask in zip(grays, masks)]
    # Slices side by side with a masked-out gap: their matrices are summed per direction.
    gray, mask = (np.hstack(np.pad(stack, ((0, 0), (0, 0), (0, 1)))) for stack in (grays, masks))
    merged = glcm(gray, mask=mask) | glrlm(gray, mask=mask)
    assert set(merged) == set(IBSI)
    for name, key in IBSI.items():
        assert float(f"{np.mean([values[name] for values in slices]):.3g}") == published[f"{key}_2d_avg"], name
        assert float(f"{merged[name]:.3g}") == published[f"{key}_2.5d_d_mrg"], name


@cases
def test_pairs_match_a_naive_loop(gray, levels, angle, masked):
    mask, level = level_map(gray, levels, masked)
    down, right = STEPS[angle]
    expected = np.zeros((levels, levels), int)
    for (y, x), own in level.items():
        if (y + down, x + right) in level:
            expected[own, level[y + down, x + right]] += 1
    np.testing.assert_array_equal(cooccurrence_matrices(gray, levels, [angle], mask)[0], expected)


@pytest.mark.parametrize(("levels", "symmetric"), list(itertools.product([8, 256], [True, False])))
def test_features_match_their_formulas(levels, symmetric):
    gray = blurred_noise((90, 110))
    counts = cooccurrence_matrices(gray, levels, 45)[0].astype(float)
    p = counts + counts.T if symmetric else counts
    p /= p.sum()
    i, j = np.indices(p.shape)
    di, dj = i - (i * p).sum(), j - (j * p).sum()
    terms = [(i - j) ** 2, 1 / (1 + abs(i - j)), di * dj / np.sqrt((di**2 * p).sum() * (dj**2 * p).sum())]
    terms += [(di + dj) ** 3, (di + dj) ** 4, -np.log2(p + (p == 0)), p.max(), p]
    assert list(glcm(gray, levels, 45, symmetric=symmetric).values()) == pytest.approx([(t * p).sum() for t in terms])


@cases
def test_runs_match_a_naive_loop(gray, levels, angle, masked):
    mask, level = level_map(gray, levels, masked)
    down, right = STEPS[angle]
    runs = [
        (own + 1, next(n for n in itertools.count(1) if level.get((y + n * down, x + n * right)) != own))
        for (y, x), own in level.items()
        if level.get((y - down, x - right)) != own
    ]
    grey, length = np.array(runs, float).T
    uneven = [(np.unique(values, return_counts=True)[1] ** 2).sum() / len(runs) for values in (grey, length)]
    expected = [np.mean(length**-2), np.mean(length**2), *uneven, len(runs) / len(level)]
    expected += [np.mean(grey**-2), np.mean(grey**2)]
    assert list(glrlm(gray, levels, [angle], mask).values()) == pytest.approx(expected)


def test_45_degrees_pairs_with_the_upper_right():
    assert np.argwhere(cooccurrence_matrices(np.array([[0, 1], [2, 3]], np.uint8), angles=45)[0]).tolist() == [[2, 1]]


def test_worked_runs():
    values = glrlm(np.array([[1, 1, 2, 2, 2]], np.uint8), angles=[0])
    assert values["short_run_emphasis"] == pytest.approx(13 / 72)
    assert (values["long_run_emphasis"], values["run_percentage"]) == (6.5, 0.4)


def test_tiny_masks():
    gray, mask = blurred_noise((6, 6)), np.zeros((6, 6), bool)
    for function in (glcm, glrlm):
        with pytest.raises(ValueError, match="mask is empty"):
            function(gray, mask=mask)
    mask[2, 3] = True
    assert glcm(gray, mask=mask) == glcm(np.full((6, 6), 9, np.uint8))
    assert list(glcm(gray, mask=mask).values()) == [0, 1, 1, 0, 0, 0, 1, 1]
    assert glrlm(gray, mask=mask)["run_percentage"] == 1


def test_any_matrix_has_the_features_that_its_picture_would():
    gray = blurred_noise((40, 50))
    assert matrix_features(cooccurrence_matrices(gray, 16, 45)[0]) == pytest.approx(glcm(gray, 16, 45, symmetric=False))
