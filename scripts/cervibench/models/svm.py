"""A support vector machine with a Gaussian kernel."""

from typing import Self

from sklearn.kernel_approximation import Nystroem
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, LinearSVC

from cervibench.arrays import Array
from cervibench.models.base import Classifier, ClassWeight
from cervibench.models.build import from_margins

EXACT_ROWS, LANDMARKS = 5000, 500


class GaussianSVM(Classifier):
    """scikit-learn's SVC on a kernel matrix from BLAS, which is many times faster on wide features.

    Above 5,000 training rows, where that takes too long, it is a linear SVM on 500 Nyström features of the same kernel.
    """

    def __init__(
        self,
        C: float = 1.0,
        gamma: float | str = "scale",
        class_weight: ClassWeight = None,
        random_state: int | None = None,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Array, y: Array) -> Self:
        X, codes = self._training_data(X, y)
        self.gamma_ = 1 / (X.shape[1] * X.var() or 1) if self.gamma == "scale" else self.gamma
        if len(X) <= EXACT_ROWS:
            self.basis_, machine = X, SVC(C=self.C, kernel="precomputed")
        else:
            self.basis_ = Nystroem(gamma=self.gamma_, n_components=LANDMARKS, random_state=self.random_state).fit(X)
            machine = LinearSVC(C=self.C, dual=False, tol=1e-3)
        machine.set_params(class_weight=dict(enumerate(self._class_weights(self.class_weight, codes))))
        self.machine_ = machine.fit(self._expand(X), codes)
        return self

    def predict_proba(self, X: Array) -> Array:
        expanded = self._expand(self._test_data(X))
        return from_margins(self.machine_.decision_function(expanded))

    def _expand(self, X: Array) -> Array:
        return (
            self.basis_.transform(X) if isinstance(self.basis_, Nystroem) else rbf_kernel(X, self.basis_, self.gamma_)
        )
