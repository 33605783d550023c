"""What the classifiers share."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from cervibench.arrays import Array

ClassWeight = str | dict[Any, float] | None  # as scikit-learn takes it


class Classifier(ClassifierMixin, BaseEstimator):
    """A classifier whose prediction is the class with the highest score."""

    def predict_proba(self, X: Array) -> Array:
        raise NotImplementedError

    def predict(self, X: Array) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _training_data(self, X: Array, y: Array, dtype: Any = np.float64) -> tuple[Array, Array]:
        """Check the data and set `classes_`. The labels come back as positions in `classes_`."""
        X, y = validate_data(self, X, y, dtype=dtype)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return X, codes

    def _class_weights(self, class_weight: ClassWeight, codes: Array) -> Array:
        return compute_class_weight(class_weight, classes=self.classes_, y=self.classes_[codes])

    def _test_data(self, X: Array, dtype: Any = np.float64) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, dtype=dtype, reset=False)
