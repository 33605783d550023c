"""The reference method, on patch features made from the pictures' own pixels in place of DINOv2's."""

import numpy as np
import pytest
import torch
from scipy import ndimage
from skimage import draw, measure
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler

from cervibench.datasets import phantoms
from cervibench.evaluate.operating_points import thresholds
from cervibench.features import salience
from cervibench.features.regional import outline_shape, whiteness
from cervibench.images import resize
from cervibench.models.memo import Memo
from cervibench.models.reference import fusion, kernel, probe, ridge
from cervibench.models.reference.classifier import ReferenceClassifier
from cervibench.models.reference.parts import VIEWS
from cervibench.models.reference.segmenter import ReferenceSegmenter

torch.set_num_threads(1)


@pytest.fixture(scope="module")
def cells():
    rng, arrays = np.random.default_rng(0), np.empty((48, 5), object)
    y = np.arange(48) // 2 % 2
    for n, label in enumerate(y):
        picture, mask = phantoms.cell(0.2 + 0.6 * label, rng, rng)
        rgb = np.clip(picture, 0, 255).astype(np.uint8)
        patches = resize(rgb, 24, 24).reshape(8, 3, 8, 3, 3).transpose(0, 2, 1, 3, 4).reshape(8, 8, -1) / 64
        layers = np.stack([patches.mean(axis=(0, 1)), patches.std(axis=(0, 1))])[None].repeat(2, axis=0)
        scene = [rgb, patches.astype(np.float16), patches.mean(axis=(0, 1)), layers.astype(np.float16)]
        for column, array in enumerate([*scene, mask * np.uint8(255)]):
            arrays[n, column] = array
    return arrays[:, :4], y, arrays[:, 4], np.arange(48) // 2


def test_refinement_improves_the_nucleus(cells):
    X, _, masks, groups = cells

    def dice(refine):
        model = ReferenceSegmenter(steps=60, refine=refine, random_state=0).fit(X[:36], masks[:36], groups[:36])
        pairs = zip(model.segment(X[36:]), (mask > 0 for mask in masks[36:]))
        return np.mean([2 * (a & b).sum() / (a.sum() + b.sum()) for a, b in pairs])

    assert dice(True) > max(0.9, dice(False))


def test_a_half_does_not_depend_on_the_groups_it_is_said_not_to_have_seen(cells):
    X, _, masks, groups = cells
    first = ReferenceSegmenter(steps=20, refine=False).fit(X, masks, groups)
    swapped = masks.copy()
    swapped[groups == 7] = masks[groups == 7][::-1]
    second = ReferenceSegmenter(steps=20, refine=False).fit(X, swapped, groups)
    same = [np.array_equal(a["0.weight"], b["0.weight"]) for a, b in zip(first.heads_, second.heads_)]
    assert same == [half == first.unseen_by(np.array([7]))[0] for half in (0, 1)]


@pytest.mark.parametrize("masked", [True, False])
@pytest.mark.parametrize("parts", [VIEWS, ("shape", "texture", "embedding")])
def test_the_classifier_needs_no_mask_at_test_time(cells, masked, parts):
    X, y, masks, groups = cells
    model = ReferenceClassifier(parts=parts, steps=20 if parts == VIEWS else 60, random_state=0)
    model.fit(X[:36], y[:36], groups[:36], y[:36], masks[:36] if masked else np.full(36, None), for_saving=True)
    assert np.mean(model.predict(X[36:]) == y[36:]) > 0.9
    assert len(list(model.segment(X[36:]))) == 12 * masked


def test_a_memo_changes_no_result(cells):
    X, y, masks, groups = cells

    def scores(memo, rows):
        model = ReferenceClassifier(parts=(*VIEWS, "shape"), steps=20, random_state=0)
        model.memo = memo
        return model.fit(X[rows], y[rows], groups[rows], y[rows], masks[rows]).predict_proba(X[36:])

    shared = Memo()
    scores(shared, np.arange(24))
    np.testing.assert_allclose(scores(shared, np.arange(12, 36)), scores(None, np.arange(12, 36)), atol=1e-6)


def test_a_blocks_kernel_is_the_mean_of_its_layers_gaussians(monkeypatch):
    monkeypatch.setattr(kernel, "CHUNK", 7)
    known, new = np.random.default_rng(0).normal(3, 2, (2, 20, 2, 5))
    known[:, 1, 3:] = 0.1  # numbers that never vary do not count
    fitted = kernel.BlockKernel(0.25).fit(known)
    for rows in (known, new):
        expected = []
        for layer, width in ((0, 5), (1, 3)):
            scaled = StandardScaler().fit(known[:, layer, :width]).transform
            expected.append(rbf_kernel(scaled(rows[:, layer, :width]), scaled(known[:, layer, :width]), 0.25 / width))
        np.testing.assert_allclose(fitted.between(rows, known), np.mean(expected, axis=0), atol=1e-5)


def test_leaving_a_group_out_matches_refitting():
    rng = np.random.default_rng(0)
    gram, targets, groups = rbf_kernel(rng.normal(size=(30, 3))), rng.normal(size=(30, 2)), rng.integers(10, size=30)
    (exact,) = ridge.exact_fits(gram, targets, groups, [0.3])
    for group in np.unique(groups):
        rows, rest = groups == group, groups != group
        refit = KernelRidge(alpha=0.3, kernel="precomputed").fit(gram[np.ix_(rest, rest)], targets[rest])
        np.testing.assert_allclose(exact.unseen[rows], refit.predict(gram[np.ix_(rows, rest)]), atol=1e-9)


def test_landmarks_give_ridge_regression_on_scikit_learns_nystroem_features():
    rng = np.random.default_rng(0)
    X, targets, folds = rng.normal(size=(60, 6)), rng.normal(size=(60, 2)), np.arange(60) % 3
    nystroem = Nystroem(n_components=15, random_state=0).fit(X)
    features, landmarks = nystroem.transform(X), nystroem.component_indices_
    gram = rbf_kernel(X, X[landmarks])
    (found,) = ridge.landmark_fits(gram, landmarks, targets, folds, [0.3])

    def refitted(rows):
        return Ridge(0.3, fit_intercept=False).fit(features[rows], targets[rows]).predict(features)

    np.testing.assert_allclose(gram @ found.weights, refitted(folds >= 0), atol=1e-3)
    np.testing.assert_allclose(found.unseen[folds == 1], refitted(folds != 1)[folds == 1], atol=1e-3)


def block(X):
    return {"a": fusion.Block(X[:, None], object())}


@pytest.mark.parametrize("landmarks", [3000, 100])
def test_probabilities_and_the_threshold_hold_on_new_data(landmarks):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4600, 4))
    X[300:310] = X[300]
    chance = 1 / (1 + np.exp(-2 * X[:, 0]))
    y = (rng.random(4600) < chance).astype(int)
    model = fusion.Fusion(landmarks=landmarks).fit(block(X[:600]), y[:600], np.arange(600) // 2, y[:600])
    found = model.predict_proba(block(X[600:]))[:, 1]
    assert np.abs(found - chance[600:]).mean() < 0.07 and len(model.held_out_[0]) == 600
    assert np.mean(found[y[600:] == 1] >= thresholds(*model.held_out_).at_95) == pytest.approx(0.95, abs=0.03)


def test_without_a_signal_the_scores_are_never_turned_upside_down():
    y, groups = np.repeat(np.arange(20) % 2, 3), np.repeat(np.arange(20), 3)
    X = groups[:, None].astype(float)  # each patient's neighbours are of the other class
    scores = fusion.Fusion(width=50).fit(block(X), y, groups, y).predict_proba(block(X))[:, 1]
    assert scores == pytest.approx(0.5)


def test_the_focus_finds_a_dark_nucleus_and_white_tissue_but_not_glare():
    cell = np.full((320, 320, 3), 200, np.uint8)
    cell[draw.disk((190, 190), 12)] = 40
    weights = salience.focus(salience.darkness(cell), (16, 16), sharpness=2, centring=3)
    assert weights.sum() == pytest.approx(1) and weights[9, 9] == weights.max() > 0.5

    cervix = np.full((320, 320, 3), (200, 100, 100), np.uint8)
    cervix[100:140, 100:140] = 190
    cervix[160:200:8, 160:200] = 255
    weights = salience.focus(salience.whiteness_without_glare(cervix), (16, 16), sharpness=1, centring=5)
    assert weights[5:7, 5:7].sum() > 10 * weights[8:10, 8:10].sum()


def test_the_probe_is_ridge_regression():
    rng = np.random.default_rng(0)
    grids = rng.normal(size=(5, 8, 12, 3)).astype(np.float32)
    masks = (grids[..., 0] > 0) * np.uint8(255)

    def blur(values):
        return ndimage.gaussian_filter(values, (0, 1, 1, 0), mode="constant", truncate=12)

    X = np.concatenate([grids, blur(grids) / blur(np.ones_like(grids))], axis=3).reshape(-1, 6)
    expected = Ridge(len(X) * probe.PENALTY * X[:, :3].var(axis=0).mean()).fit(X, masks.ravel() / 255).predict(X)
    np.testing.assert_allclose(
        probe.apply(probe.fit(grids, masks), grids).ravel(), np.clip(expected, 1e-4, 1), atol=1e-4
    )


def test_shape_matches_scikit_image():
    mask = np.zeros((120, 120), bool)
    mask[draw.ellipse(60, 60, 20, 40, rotation=0.5)] = True
    region = measure.regionprops(mask.astype(int))[0]
    expected = [region.area, region.axis_major_length, region.axis_minor_length, region.perimeter]
    assert np.expm1(outline_shape(mask)[:4]) == pytest.approx(expected, rel=0.01)
    assert outline_shape(mask & False) == [0] * 6


def test_glare_does_not_count_as_whiteness():
    rgb, lesion = np.full((128, 192, 3), (180, 100, 100), np.uint8), np.zeros((128, 192), bool)
    lesion[40:90, 60:130] = True
    rgb[50:70, 70:100] = 255
    assert whiteness(rgb, lesion) == pytest.approx([0, 0, 0])
    rgb[lesion] = (210, 170, 170)
    assert whiteness(rgb, lesion)[0] > 30
