import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from cervibench.models import svm
from cervibench.models.anfis import ANFISClassifier, ANFISRegressor
from cervibench.models.build import fit
from cervibench.models.nearest import Neighbours, Prototypes
from cervibench.models.network import FeedForward
from cervibench.models.selection import BestOf
from cervibench.models.splits import group_folds
from cervibench.models.svm import GaussianSVM

X, Y = make_classification(150, 8, n_informative=5, n_classes=3, random_state=0)


@pytest.mark.parametrize(
    "model",
    [FeedForward(hidden_units=16), GaussianSVM(), Neighbours(), Prototypes(), ANFISClassifier(), ANFISRegressor()],
    ids=lambda model: type(model).__name__,
)
def test_the_scikit_learn_contract(model):
    results = check_estimator(model, on_fail=None, on_skip=None)
    assert not {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"}


@pytest.mark.parametrize(("depth", "batch_size", "epochs"), [(1, None, 40), (3, None, 40), (1, 1, 2), (3, 16, 5)])
def test_the_network_learns_as_pytorch_does(depth, batch_size, epochs):
    start = FeedForward(depth, epochs=0, random_state=0).fit(X, Y)
    modules = []
    for matrix, bias in start._layers(start.weights_):
        layer = torch.nn.Linear(*matrix.shape)
        layer.load_state_dict({"weight": torch.tensor(matrix.T), "bias": torch.tensor(bias)})
        modules += [layer, torch.nn.ReLU()]
    network = torch.nn.Sequential(*modules[:-1], torch.nn.Sigmoid())
    optimizer, inputs = torch.optim.Adam(network.parameters(), 0.01), torch.tensor(X).float()
    targets, rng = torch.eye(3)[Y], np.random.default_rng(0)
    rng.random(start.weights_.size)  # the order of the rows is drawn after the starting weights
    for _ in range(epochs):
        for batch in torch.tensor(rng.permutation(len(X))).split(batch_size or len(X)):
            optimizer.zero_grad()
            torch.nn.functional.binary_cross_entropy(network(inputs[batch]), targets[batch]).backward()
            optimizer.step()

    expected = network(inputs).detach()
    found = FeedForward(depth, epochs=epochs, batch_size=batch_size, loss_points=2, random_state=0).fit(X, Y)
    np.testing.assert_allclose(found.predict_proba(X), expected / expected.sum(dim=1, keepdim=True), atol=5e-4)
    loss = torch.nn.functional.binary_cross_entropy(expected, targets).item()
    assert found.loss_curve_[-1] == pytest.approx([epochs, loss], abs=1e-4)


@pytest.mark.parametrize(("gamma", "y"), [("scale", Y), (6.0, Y > 0)])
def test_the_svm_is_scikit_learns(gamma, y):
    expected = SVC(gamma=gamma, break_ties=True).fit(X[:100], y[:100]).predict(X[100:])
    np.testing.assert_array_equal(GaussianSVM(gamma=gamma).fit(X[:100], y[:100]).predict(X[100:]), expected)


def test_the_large_svm_is_near_the_exact_one(monkeypatch):
    features, y = make_classification(1500, 8, n_informative=5, random_state=0)
    exact = GaussianSVM().fit(features[:1000], y[:1000]).predict(features[1000:])
    monkeypatch.setattr(svm, "EXACT_ROWS", 100)
    assert np.mean(GaussianSVM(random_state=0).fit(features[:1000], y[:1000]).predict(features[1000:]) == exact) > 0.95


def test_prototypes_are_nearest_by_l1():
    means = [X[label == Y].mean(axis=0) for label in range(3)]
    np.testing.assert_array_equal(Prototypes().fit(X, Y).predict(X), cdist(X, means, "cityblock").argmin(axis=1))


def test_anfis_recovers_a_known_sugeno_system():
    def system(points):
        firing = np.exp(
            -0.5 * (((points[:, None] - [[-1, 0.5], [1.5, -0.5]]) / [[0.8, 1.5], [1.4, 0.9]]) ** 2).sum(axis=2)
        )
        outputs = points @ np.array([[2, -1], [-1.5, 0.5]]).T + [1, -2]
        return (firing * outputs).sum(axis=1) / firing.sum(axis=1)

    train, test = np.random.default_rng(0).uniform(-3, 3, (2, 600, 2))
    first, last = (
        ANFISRegressor(2, epochs, ridge=1e-8, random_state=0).fit(train, system(train)) for epochs in (1, 400)
    )
    before, after = (np.sqrt(np.mean((model.predict(test) - system(test)) ** 2)) for model in (first, last))
    assert after < 0.01 < before / 10  # least squares alone cannot do it: the memberships have to move
    thens = [[float(word) for word in then.split() if word not in "ab"] for _, then in last.describe("ab")]
    np.testing.assert_allclose(sorted(thens), [[-2, -1.5, 0.5], [1, 2, -1]], atol=0.03)


def test_anfis_on_few_rows_and_awkward_features():
    features = np.random.default_rng(0).normal(size=(17, 30))
    features[:, 0], features[:, 1] = 5, 1e6 + features[:, 1]
    model = ANFISClassifier(random_state=0).fit(features, np.arange(17) % 2)
    assert np.isfinite(model.predict_proba(np.vstack([features, 1e3 * features]))).all()
    assert len(model.centres_) == 2


def test_the_winner_is_picked_with_groups_apart():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(40), 6)
    y = rng.integers(0, 2, 40)[groups]
    features = np.column_stack(
        [rng.random(40)[groups], y + rng.normal(0, 0.4, len(y))]
    )  # the patient, and a true signal
    assert BestOf([Neighbours(1)], 2).fit(features, y).block_ == 0
    assert BestOf([Neighbours(1)], 2).fit(features, y, groups).block_ == 1


def test_the_winners_held_out_scores_are_scikit_learns_cross_validation():
    groups, candidate = np.arange(150) // 5, LogisticRegression()
    truth, scores = BestOf([DummyClassifier(), candidate], random_state=0).fit(X, Y, groups).held_out_scores()
    folds = PredefinedSplit(group_folds(Y, groups, 3, 0))
    np.testing.assert_array_equal(truth, Y)
    np.testing.assert_allclose(scores, cross_val_predict(candidate, X, Y, cv=folds, method="predict_proba"))


def test_an_estimator_may_cross_validate_on_the_groups_that_it_is_given():
    class Tuned(LogisticRegression):
        def fit(self, X, y, groups):
            self.inner_ = cross_val_score(LogisticRegression(), X, y, groups=groups, cv=GroupKFold(3))
            return super().fit(X, y)

    model = fit(make_pipeline(StandardScaler(), Tuned()), X, Y, groups=np.arange(150) // 5, masks=None)
    assert model[-1].inner_.shape == (3,)
