"""An adaptive neuro-fuzzy inference system, after Jang (1993)."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import softmax
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from cervibench.arrays import Array
from cervibench.models.base import Classifier

ROWS_PER_RULE = 8


class Sugeno(BaseEstimator):
    """First-order Sugeno rules with Gaussian memberships, fitted by hybrid learning.

    The five layers are the memberships, their product, its normalisation, the rules' linear outputs and their sum.
    Each epoch solves the consequents by ridge least squares, then takes one gradient step in the memberships.
    The rules start from k-means clusters; there are at most `rules`, and one for every eight rows.
    """

    def __init__(
        self,
        rules: int = 4,
        epochs: int = 20,
        learning_rate: float = 0.05,
        ridge: float = 1.0,
        random_state: int | None = None,
    ) -> None:
        self.rules = rules
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.ridge = ridge
        self.random_state = random_state

    def premises(self) -> tuple[Array, Array]:
        """The memberships' centres and widths (σ) in the features' own units, a row per rule."""
        return self.scaler_.inverse_transform(self.centres_), self.widths_ * self.scaler_.scale_

    def describe(self, names: Sequence[str]) -> list[tuple[str, str]]:
        """Each rule's IF and THEN in words, in the features' own units, for the last output."""
        slopes = self.consequents_[:, :-1, -1] / self.scaler_.scale_
        intercepts = self.consequents_[:, -1, -1] + self.offset_[-1] - slopes @ self.scaler_.mean_
        return [
            (
                " and ".join(f"{name} is {at:.3g} ± {by:.2g}" for name, at, by in zip(names, centre, width)),
                " ".join([f"{intercept:.4g}", *(f"{value:+.4g} {name}" for name, value in zip(names, slope))]),
            )
            for centre, width, slope, intercept in zip(*self.premises(), slopes, intercepts)
        ]

    def _learn(self, X: Array, targets: Array) -> None:
        self.scaler_ = StandardScaler().fit(X)
        self.offset_ = targets.mean(axis=0)
        X, targets = self.scaler_.transform(X), targets - self.offset_
        extended, squares = np.column_stack([X, np.ones(len(X))]), X * X
        centres, widths = self._clusters(X)
        step, lowest, last = self.learning_rate * np.sqrt(centres.size), np.inf, np.inf
        for _ in range(self.epochs):
            firing = _firing(X, centres, widths)
            design = (firing[:, :, None] * extended[:, None, :]).reshape(len(X), -1)
            normal = design.T @ design + self.ridge * np.eye(design.shape[1])
            solution = cho_solve(cho_factor(normal, check_finite=False), design.T @ targets, check_finite=False)
            consequents = solution.reshape(len(centres), extended.shape[1], -1)
            fitted = design @ solution
            error = fitted - targets
            loss = np.vdot(error, error) + self.ridge * np.vdot(solution, solution)
            if loss < lowest:
                lowest, self.centres_, self.widths_, self.consequents_ = loss, centres, widths, consequents
            # The loss's gradient in each log firing strength, then in the centres and the log widths.
            pull = firing.T * np.einsum("rnk,nk->rn", extended @ consequents - fitted, error)
            total, first, second = pull.sum(axis=1, keepdims=True), pull @ X, pull @ squares
            gradient = (
                np.stack([first - total * centres, second - 2 * first * centres + total * centres**2]) / widths**2
            )
            step *= 1.1 if loss < last else 0.5  # Jang's rule: longer steps while the error falls
            last, gradient = loss, gradient * step / (np.linalg.norm(gradient) + 1e-12)
            centres, widths = centres - gradient[0], np.maximum(widths * np.exp(-gradient[1]), 0.02)

    def _clusters(self, X: Array) -> tuple[Array, Array]:
        count = max(1, min(self.rules, len(X) // ROWS_PER_RULE))
        clusters = KMeans(count, max_iter=9, tol=0, random_state=self.random_state).fit_predict(X)
        members = np.eye(count)[clusters].T
        members /= np.maximum(members.sum(axis=1, keepdims=True), 1)
        centres = members @ X
        return centres, np.sqrt(members @ X**2 - centres**2 + 0.25)

    def _infer(self, X: Array) -> Array:
        X = self.scaler_.transform(X)
        outputs = np.column_stack([X, np.ones(len(X))]) @ self.consequents_
        return np.einsum("nr,rnk->nk", _firing(X, self.centres_, self.widths_), outputs) + self.offset_


def _firing(X: Array, centres: Array, widths: Array) -> Array:
    """Normalised firing strengths. The product of memberships is taken in log space, where it cannot underflow."""
    precision = widths**-2
    return softmax(
        X @ (centres * precision).T - (X**2 @ precision.T + (centres**2 * precision).sum(axis=1)) / 2, axis=1
    )


class ANFISRegressor(RegressorMixin, Sugeno):
    def fit(self, X: Array, y: Array) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self._learn(X, y[:, None])
        return self

    def predict(self, X: Array) -> Array:
        check_is_fitted(self)
        return self._infer(validate_data(self, X, dtype=np.float64, reset=False))[:, 0]


class ANFISClassifier(Classifier, Sugeno):
    """An output per class, fitted to 0 or 1. Scores are their softmax, scaled to agree with them near one half."""

    def fit(self, X: Array, y: Array) -> Self:
        X, codes = self._training_data(X, y)
        self._learn(X, np.eye(len(self.classes_))[codes])
        return self

    def predict_proba(self, X: Array) -> Array:
        return softmax(2 * self._infer(self._test_data(X)), axis=1)
