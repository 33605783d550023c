"""Classifiers by distance: k nearest neighbours, and the spectra paper's statistical classifier."""

from typing import Self

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.neighbors import KNeighborsClassifier

from cervibench.arrays import Array
from cervibench.models.base import Classifier, ClassWeight


class Neighbours(Classifier):
    """A vote of the `n_neighbors` nearest training rows, or of all of them where there are fewer."""

    def __init__(self, n_neighbors: int = 7, class_weight: ClassWeight = None) -> None:
        self.n_neighbors = n_neighbors
        self.class_weight = class_weight

    def fit(self, X: Array, y: Array) -> Self:
        X, codes = self._training_data(X, y)
        self.voters_ = KNeighborsClassifier(min(self.n_neighbors, len(X))).fit(X, codes)
        self.weights_ = self._class_weights(self.class_weight, codes)
        return self

    def predict_proba(self, X: Array) -> Array:
        X = self._test_data(X)
        shares = self.voters_.predict_proba(X)
        if self.class_weight is None:
            return shares
        return shares * self.weights_ / (shares @ self.weights_)[:, None]


class Prototypes(Classifier):
    """The class whose mean is nearest by L1. Scores are a softmax of the distances over their training mean."""

    def fit(self, X: Array, y: Array) -> Self:
        X, codes = self._training_data(X, y)
        self.prototypes_ = np.stack([X[codes == code].mean(axis=0) for code in range(len(self.classes_))])
        self.scale_ = float(cdist(X, self.prototypes_, "cityblock").mean()) or 1.0
        return self

    def predict_proba(self, X: Array) -> Array:
        return softmax(-cdist(self._test_data(X), self.prototypes_, "cityblock") / self.scale_, axis=1)
