"""Thresholds that are set inside the training fold, class weights, and the mark for an expert's help."""

from dataclasses import dataclass, field

import numpy as np
import pytest

from cervibench.baselines import controls
from cervibench.evaluate.examples import Examples
from cervibench.evaluate.fitting import Fitter
from cervibench.evaluate.operating_points import thresholds
from cervibench.evaluate.protocols import Split
from cervibench.models.declare import classifier
from cervibench.specs import Features, Method, Stage, call, with_marks

TRAINING = 95


def cohort(seed, signal=1.0, further=2000):
    """75 diseased and 20 healthy training rows, and many to test on."""
    rng = np.random.default_rng(seed)
    truth = np.concatenate([np.arange(TRAINING) >= 20, rng.random(further) < 0.5]).astype(int)
    X = rng.normal(size=(len(truth), 5)) + signal * truth[:, None] * np.eye(5)[0]
    rows, nothing = np.arange(len(truth)), np.full(len(truth), None)
    known = {"rows": rows, "truth": truth, "groups": rows // 2, "patients": rows, "grades": truth, "masks": nothing}
    return Examples(classes=("low", "high"), screening=True, X=X, **known)


def run_on(examples, kind, fitter=None, **settings):
    method = Method(name=kind, family=kind, estimator=classifier(kind, **settings))
    split = Split(0, 0, examples.rows[:TRAINING], examples.rows[TRAINING:], examples.groups[:TRAINING])
    return (fitter or Fitter(0, inner_folds=3)).predict(method, examples, examples, [split])


def rates(truth, flagged):
    return np.mean(flagged[truth == 1] == 1), np.mean(flagged[truth == 0] == 0)


@pytest.mark.parametrize("kind", ["logistic", "svm"])
def test_the_operating_points_hold_on_new_rows_of_an_uneven_cohort(kind):
    runs = [run_on(cohort(seed), kind) for seed in range(20)]
    highest = np.mean([rates(run.truth, run.predicted) for run in runs], axis=0)
    balanced, sensitive = (
        np.mean([rates(run.truth, run.flags()[point]) for run in runs], axis=0) for point in ("at_balance", "at_95")
    )
    assert highest[1] < 0.3 and min(balanced) > 0.5 and abs(balanced[0] - balanced[1]) < 0.12
    assert sensitive[0] == pytest.approx(0.95, abs=0.025)


def test_thresholds_by_hand():
    truth, score = np.array([0, 0, 0, 1, 1, 1]), np.array([0.1, 0.2, 0.6, 0.4, 0.7, 0.9])
    assert thresholds(truth, np.column_stack([1 - score, score])) == pytest.approx((0.5, 0.4))
    assert np.isnan(thresholds(truth[:3], np.zeros((3, 2)))).all()


@pytest.mark.parametrize("kind", ["logistic", "svm", "knn"])
def test_class_weights_by_name_equal_balanced_ones_and_lift_specificity(kind):
    examples = cohort(0)
    plain, balanced = run_on(examples, kind), run_on(examples, kind, class_weight="balanced")
    named = run_on(examples, kind, class_weight={"high": 95 / 150, "low": 95 / 40})
    np.testing.assert_allclose(named.scores, balanced.scores, atol=1e-6)
    assert rates(plain.truth, balanced.predicted)[1] > rates(plain.truth, plain.predicted)[1] + 0.1


def test_no_inner_fold_splits_a_group():
    @dataclass(frozen=True)
    class Watched(Fitter):
        seen: list = field(default_factory=list)

        def fit(self, method, examples, rows, groups):
            self.seen.append(rows)
            return super().fit(method, examples, rows, groups)

    examples, fitter = cohort(0), Watched(0, inner_folds=3)
    run_on(examples, "logistic", fitter)
    outer, *inner = fitter.seen
    assert len(inner) == 3
    for rows in inner:
        assert set(rows) < set(outer)
        assert not set(examples.groups[rows]) & set(examples.groups[np.setdiff1d(outer, rows)])


@pytest.mark.parametrize(
    ("features", "marks"),
    [
        (Features("controls"), (True, False)),
        (Features("controls", ("colour", "geometry")), (True, False)),
        (Features("controls", ("colour",)), (False, False)),
        (Features("embedded"), (True, True)),
    ],
)
def test_the_mark_follows_from_the_stages(features, marks):
    stages = {
        "controls": controls.STAGE,
        "masked": Stage(name="masked", function=call("a:b"), annotation="boxes", pictures=("masked",)),
        "embedded": Stage(name="embedded", function=call("a:b"), needs=("masked",)),
    }
    method = with_marks(Method(name="mine", family="mine", features=(features,)), stages)
    assert (method.needs_annotation, method.needs_boxes) == marks
