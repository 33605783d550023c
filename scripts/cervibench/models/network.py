"""The feed-forward network of the spectra and ridgelet studies."""

from collections.abc import Iterator
from itertools import count, pairwise
from typing import Self

import numpy as np
from scipy.special import log_expit, softmax

from cervibench.arrays import Array
from cervibench.jit import FLOAT, kernel, reads, writes
from cervibench.models.base import Classifier
from cervibench.models.mini_batches import adam, epochs_in_batches

Layers = list[tuple[Array, Array]]


class FeedForward(Classifier):
    """ReLU layers and a sigmoid per class, trained on the mean binary cross-entropy by Adam.

    The hidden layers are as wide as the input unless `hidden_units` is set. Weights start as PyTorch's do. The
    networks are so small that a framework's overhead would exceed their arithmetic, so the steps are written out.
    Without a `batch_size` each step takes all the rows. `loss_curve_` holds (epoch, loss) at `loss_points` epochs.
    """

    def __init__(
        self,
        hidden_layers: int = 1,
        hidden_units: int | None = None,
        epochs: int = 200,
        learning_rate: float = 0.01,
        batch_size: int | None = None,
        loss_points: int = 0,
        random_state: int | None = None,
    ) -> None:
        self.hidden_layers = hidden_layers
        self.hidden_units = hidden_units
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.loss_points = loss_points
        self.random_state = random_state

    def fit(self, X: Array, y: Array) -> Self:
        X, codes = self._training_data(X, y, np.float32)
        self.widths_ = [X.shape[1], *[self.hidden_units or X.shape[1]] * self.hidden_layers, len(self.classes_)]
        rng = np.random.default_rng(self.random_state)
        starts = [rng.uniform(-1, 1, (inner + 1) * outer) / inner**0.5 for inner, outer in pairwise(self.widths_)]
        self.weights_ = np.concatenate(starts, dtype=np.float32)
        targets = np.eye(len(self.classes_), dtype=np.float32)[codes]

        if self.batch_size and self.batch_size < len(X):
            epochs = epochs_in_batches(
                self.weights_, self.widths_, X, targets, self.batch_size, self.learning_rate, rng
            )
        else:
            epochs = self._full_batch_epochs(X, targets)

        watched = set(np.linspace(1, self.epochs, self.loss_points).astype(int).tolist())
        curve = [
            (epoch, self._loss(X, targets)) for epoch, _ in zip(range(1, self.epochs + 1), epochs) if epoch in watched
        ]
        self.loss_curve_ = np.reshape(curve, (-1, 2))
        return self

    def _full_batch_epochs(self, X: Array, targets: Array) -> Iterator[None]:
        """Each turn of the iterator trains one more."""
        gradient, mean, variance = np.zeros((3, self.weights_.size), np.float32)
        layers, gradients = self._layers(self.weights_), self._layers(gradient)
        outputs = self._buffers(X)
        errors = [np.empty_like(output) for output in outputs]
        for step in count(1):
            _forward(layers, outputs)
            _output_error(outputs[-1], targets, errors[-1], gradients[-1][1])
            for depth in reversed(range(len(layers))):
                np.dot(outputs[depth].T, errors[depth + 1], gradients[depth][0])
                if depth:
                    np.dot(errors[depth + 1], layers[depth][0].T, errors[depth])
                    _hidden_error(outputs[depth], errors[depth], gradients[depth - 1][1])
            adam(self.weights_, gradient, mean, variance, self.learning_rate, step)
            yield

    def _logits(self, X: Array) -> Array:
        outputs = self._buffers(X)
        _forward(self._layers(self.weights_), outputs)
        return outputs[-1].astype(np.float64)

    def _loss(self, X: Array, targets: Array) -> float:
        return float(-log_expit(self._logits(X) * (2 * targets - 1)).mean())

    def predict_proba(self, X: Array) -> Array:
        """The sigmoids, divided by their sum."""
        return softmax(log_expit(self._logits(self._test_data(X, np.float32))), axis=1)

    def _layers(self, flat: Array) -> Layers:
        """Each layer's matrix and bias, as views of one vector."""
        parts = np.split(flat, np.cumsum([(inner + 1) * outer for inner, outer in pairwise(self.widths_)])[:-1])
        blocks = (part.reshape(-1, outer) for part, outer in zip(parts, self.widths_[1:]))
        return [(block[:-1], block[-1]) for block in blocks]

    def _buffers(self, X: Array) -> list[Array]:
        return [np.array(X, order="C"), *(np.empty((len(X), width), np.float32) for width in self.widths_[1:])]


def _forward(layers: Layers, outputs: list[Array]) -> None:
    for depth, (matrix, bias) in enumerate(layers, 1):
        np.dot(outputs[depth - 1], matrix, outputs[depth])
        _activate(outputs[depth], bias, 0.0 if depth < len(layers) else -np.inf)


@kernel((writes("float32", 2), reads("float32", 1), FLOAT))
def _activate(values: Array, bias: Array, floor: float) -> None:
    for row in range(values.shape[0]):
        for unit in range(bias.size):
            values[row, unit] = max(values[row, unit] + bias[unit], floor)


@kernel((reads("float32", 2), reads("float32", 2), writes("float32", 2), writes("float32", 1)))
def _output_error(logits: Array, targets: Array, error: Array, bias_gradient: Array) -> None:
    bias_gradient[:] = 0
    one, share = np.float32(1), np.float32(1 / logits.size)
    for row in range(logits.shape[0]):
        for unit in range(logits.shape[1]):
            # Capped, because subnormal numbers would slow every product that follows.
            sigmoid = one / (one + np.exp(min(-logits[row, unit], np.float32(30))))
            error[row, unit] = (sigmoid - targets[row, unit]) * share
            bias_gradient[unit] += error[row, unit]


@kernel((reads("float32", 2), writes("float32", 2), writes("float32", 1)))
def _hidden_error(outputs: Array, error: Array, bias_gradient: Array) -> None:
    bias_gradient[:] = 0
    for row in range(outputs.shape[0]):
        for unit in range(outputs.shape[1]):
            value = error[row, unit] * np.float32(outputs[row, unit] > 0)
            error[row, unit] = value
            bias_gradient[unit] += value
