from itertools import product

import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as sk

from cervibench.evaluate.curves import BAND_AT, mean_roc, roc_band
from cervibench.evaluate.estimates import estimate
from cervibench.evaluate.metrics import auc, bootstrap, classification, segmentation
from cervibench.evaluate.predictions import Predictions
from cervibench.evaluate.scorer import means_by
from cervibench.evaluate.statistics import friedman, joint_margins, nemenyi


@given(st.integers(0, 1000), st.sampled_from([2, 4]))
def test_metrics_match_scikit_learn_on_the_data_and_on_a_resample(seed, classes):
    rng = np.random.default_rng(seed)
    truth, groups = rng.integers(0, classes, 200), rng.integers(0, 60, 200)
    scores = rng.integers(1, 5, (200, classes)) + 2 * np.eye(classes)[truth]  # with many ties
    scores /= scores.sum(axis=1, keepdims=True)
    weights, called, binary = bootstrap(groups, 3, seed), scores.argmax(axis=1), classes == 2
    found = classification(truth, scores[None], np.zeros((1, 200), int), weights, binary)
    for way in (0, 2):
        counted = {"sample_weight": weights.counts[weights.unit, way].astype(float)}
        averaged = {**counted, "average": "binary" if binary else "macro"}
        expected = {
            "accuracy": sk.accuracy_score(truth, called, **counted),
            "balanced_accuracy": sk.balanced_accuracy_score(truth, called, **counted),
            "sensitivity": sk.recall_score(truth, called, **averaged),
            "ppv": sk.precision_score(truth, called, **averaged),
            "f1": sk.f1_score(truth, called, **averaged),
            "auc": sk.roc_auc_score(truth, scores[:, 1] if binary else scores, multi_class="ovr", **counted),
            "brier": sk.brier_score_loss(truth, scores[:, 1] if binary else scores, **counted),
        }
        if binary:
            expected["specificity"] = sk.recall_score(truth, called, pos_label=0, **counted)
            expected["npv"] = sk.precision_score(truth, called, pos_label=0, **counted)
            ratios = sk.class_likelihood_ratios(truth, called, **counted)
            expected |= dict(zip(("positive_likelihood_ratio", "negative_likelihood_ratio"), ratios))
        assert {name: found[name][way] for name in expected} == pytest.approx(expected)


def test_an_undefined_rate_is_not_zero():
    truth = np.arange(10) % 2
    scores, folds = np.tile([1.0, 0], (1, 10, 1)), np.zeros((1, 10), int)
    found = classification(truth, scores, folds, bootstrap(np.arange(10), 100, 0), True)
    assert np.isnan(estimate(found["ppv"])).all() and np.isnan(found["positive_likelihood_ratio"][0])
    assert (found["sensitivity"][0], found["auc"][0]) == (0, 0.5)


def test_the_interval_counts_groups_and_not_images():
    right = np.repeat(np.arange(100) < 70, 10)
    interval = estimate(bootstrap(np.repeat(np.arange(100), 10), 2000, 0).mean(right))
    assert interval == pytest.approx((0.7, *np.divide(stats.binom.interval(0.95, 100, 0.7), 100)), abs=0.015)


def test_dice_is_a_mean_over_images_and_rates_are_over_pixels():
    found = segmentation(np.array([[[80, 10, 0, 10], [100, 0, 0, 0], [60, 0, 40, 0]]]), bootstrap(np.arange(3), 0, 0))
    assert (found["dice"][0], found["sensitivity"][0], found["specificity"][0]) == pytest.approx((5 / 9, 0.2, 0.96))


@given(st.integers(0, 1000))
def test_auc_counts_the_pairs_within_each_fold(seed):
    rng = np.random.default_rng(seed)
    truth, fold, score = rng.integers(0, 2, 40), rng.integers(0, 4, 40), rng.integers(0, 6, 40) / 5
    truth[fold == 3] = 1  # a fold that lacks a class
    weights = bootstrap(np.arange(40), 1, seed)
    found = auc(truth, np.column_stack([1 - score, score]), fold, weights)
    for way, count in enumerate(weights.counts.T.astype(int)):
        pairs = [(i, j) for i, j in product(range(40), repeat=2) if fold[i] == fold[j] and truth[i] > truth[j]]
        wins = [(1 + np.sign(score[i] - score[j])) / 2 for i, j in pairs]
        assert found[way] == pytest.approx(np.average(wins, weights=[count[i] * count[j] for i, j in pairs]))


def test_knowing_only_the_training_prior_is_chance():
    fold = np.repeat(np.arange(5), 20)
    truth = (np.tile(np.arange(20), 5) < 2 + 4 * fold).astype(int)
    prior = np.array([truth[fold != k].mean() for k in fold])
    assert sk.roc_auc_score(truth, prior) < 0.25
    assert auc(truth, np.column_stack([1 - prior, prior]), fold, bootstrap(np.arange(100), 0, 0))[0] == 0.5


def test_auc_is_undefined_where_no_fold_holds_two_classes():
    truth = np.arange(10) % 2
    assert np.isnan(auc(truth, np.eye(2)[truth], truth, bootstrap(np.arange(10), 0, 0))[0])


@given(st.floats(0, 1))
def test_a_patients_mean_keeps_ties(score):
    patient = np.repeat(np.arange(30), np.arange(1, 31))
    assert len(set(means_by(patient, np.full((len(patient), 1), score))[:, 0])) == 1
    assert len(set(means_by(np.repeat([0, 1], 3), np.array([[0.1, 0.2, 0.6, 0.3, 0.3, 0.3]]).T)[:, 0])) == 1


@given(st.integers(0, 1000), st.sampled_from([2, 3, 5]))
def test_a_curves_area_is_the_auc(seed, classes):
    rng = np.random.default_rng(seed)
    truth, folds = rng.permutation(np.arange(60) % classes), rng.integers(0, 4, (2, 60))
    scores = rng.integers(1, 6, (2, 60, classes)) + rng.integers(0, 9, classes)  # ties, and a level for each class
    scores = scores / scores.sum(axis=2, keepdims=True)
    run = Predictions(
        classes=np.arange(classes),
        rows=np.tile(np.arange(60), 2),
        repeat=np.repeat([0, 1], 60),
        fold=folds.ravel(),
        truth=np.tile(truth, 2),
        scores=scores.reshape(120, -1),
    )
    expected = classification(truth, scores, folds, bootstrap(np.arange(60), 0, 0), classes == 2)["auc"][0]
    assert mean_roc(run).area == pytest.approx(expected)


@given(st.integers(0, 1000))
def test_a_curves_band_is_that_of_a_plain_bootstrap(seed):
    rng = np.random.default_rng(seed)
    truth, fold, score = np.arange(60) % 2, np.arange(60) // 30, rng.integers(0, 12, 60) / 12
    where = {"rows": np.arange(60), "repeat": 0 * fold, "fold": fold}
    run = Predictions(classes=np.arange(2), truth=truth, scores=np.column_stack([1 - score, score]), **where)
    weights = bootstrap(np.arange(60) // 3, 12, seed)

    heights = []
    for counts in weights.counts[weights.unit].T[1:]:
        drawn = run.where(np.repeat(np.arange(60), counts))
        curve = mean_roc(drawn)
        heights.append(np.interp(BAND_AT + 1e-9, *curve))  # just right of a corner, where the curve has risen
    np.testing.assert_allclose(roc_band(run, weights), np.percentile(heights, [2.5, 97.5], axis=0), atol=1e-6)


def test_demsars_example(shared):
    ranks, aucs = (
        pd.read_csv(shared / f"reference/demsar2006/table6_{name}.csv", index_col=0) for name in ("ranks", "auc")
    )
    test = friedman(-ranks.to_numpy())
    assert test.ranks == pytest.approx([3.143, 2.000, 2.893, 1.964], abs=5e-4)
    assert (test.chi2, test.f, test.critical_difference) == pytest.approx((9.28, 3.69, 1.25), abs=5e-3)
    assert friedman(aucs.to_numpy()).chi2 == pytest.approx(9.86, abs=5e-3)
    for k, q, _ in pd.read_csv(shared / "reference/demsar2006/table5a_nemenyi_q.csv").itertuples(index=False):
        assert friedman(np.zeros((6, k))).critical_difference == pytest.approx(q * (k * (k + 1) / 36) ** 0.5, rel=5e-4)


def test_friedman_and_nemenyi_match_other_libraries():
    scores = np.random.default_rng(0).normal(size=(12, 5)) + np.arange(5) / 2
    test = friedman(scores)
    assert (test.chi2, test.p) == pytest.approx(tuple(stats.friedmanchisquare(*scores.T)))
    np.testing.assert_allclose(nemenyi(test), scikit_posthocs.posthoc_nemenyi_friedman(scores), atol=1e-6)


def test_the_superposition_papers_p_value():
    table_2 = [[84.73, 57.45, 68.25, 72.46], [84.70, 66.45, 74.41, 76.28], [90.05, 72.55, 79.94, 81.31]]
    assert friedman(np.transpose(table_2)).p == pytest.approx(0.0388, abs=5e-5)


def test_all_methods_tied():
    test = friedman(np.full((5, 3), 0.5))
    assert (test.verdict, test.p, test.p_f) == ("no difference", 1, 1)


def differences_from_best(vectors):
    best = vectors[:, 0].argmax()
    return vectors[:, 0] - vectors[best, 0], joint_margins(vectors)[best]


def test_equal_methods_are_seldom_told_from_the_best():
    rng, alarms = np.random.default_rng(0), 0
    weights = bootstrap(np.arange(200), 300, 0)
    for _ in range(100):
        gaps, margins = differences_from_best(weights.sums(rng.random((200, 12)) < 0.7).T / 200)
        alarms += (gaps + margins < 0).any()
    assert alarms <= 10
    gaps, margins = differences_from_best(weights.sums(rng.random((200, 2)) < [0.9, 0.6]).T / 200)
    assert gaps[1] + margins[1] < 0
