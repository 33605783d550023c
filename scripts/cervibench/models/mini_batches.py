"""Training a narrow feed-forward network in small batches, where a call of BLAS would cost more than its work.

The weights are one vector: for each layer, a row per input and then the biases. Kernels that call one another stand in
one file, since Numba's cache sees no further.
"""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from cervibench.arrays import Array
from cervibench.jit import DOUBLE, INT, kernel, reads, writes

VECTOR, MATRIX = writes("float32", 1), writes("float32", 2)
INDICES = reads("int64", 1)


def epochs_in_batches(
    weights: Array,
    widths: Sequence[int],
    X: Array,
    targets: Array,
    batch_size: int,
    learning_rate: float,
    rng: np.random.Generator,
) -> Iterator[None]:
    """Each turn of the iterator trains one more, on the rows in a new order."""
    adam_state = np.zeros((3, weights.size), np.float32)
    rows, layers = np.ascontiguousarray(X), np.array(widths)
    for steps_done in count(0, -(-len(X) // batch_size)):
        _epoch(
            weights, adam_state, layers, rows, targets, rng.permutation(len(X)), batch_size, learning_rate, steps_done
        )
        yield


@kernel((VECTOR, reads("float32", 1), VECTOR, VECTOR, DOUBLE, INT), fastmath=True)
def adam(weights: Array, gradient: Array, mean: Array, variance: Array, learning_rate: float, step: int) -> None:
    rate = np.float32(learning_rate / (1 - 0.9 ** float(step)))
    debias = np.float32((1 - 0.999 ** float(step)) ** -0.5)
    tiny = np.float32(1e-30)  # keeps a dead unit's averages from becoming subnormal
    for i in range(weights.size):
        first = np.float32(0.9) * mean[i] + np.float32(0.1) * gradient[i] + tiny
        second = np.float32(0.999) * variance[i] + np.float32(0.001) * gradient[i] * gradient[i] + tiny
        mean[i], variance[i] = first, second
        weights[i] -= rate * first / (np.sqrt(second) * debias + np.float32(1e-8))


@kernel((VECTOR, INDICES, MATRIX), fastmath=True)
def _forward(weights: Array, widths: Array, outputs: Array) -> None:
    """`outputs` has a row per layer. The first is the input, and the last becomes the logits."""
    at = np.uint64(0)
    for layer in range(widths.size - 1):
        inner, outer = np.uint64(widths[layer]), np.uint64(widths[layer + 1])
        for j in range(outer):
            outputs[layer + 1, j] = weights[at + inner * outer + j]
        for i in range(inner):
            value = outputs[layer, i]
            if value != 0:
                for j in range(outer):
                    outputs[layer + 1, j] += value * weights[at + i * outer + j]
        if layer + 2 < widths.size:
            for j in range(outer):
                outputs[layer + 1, j] = max(outputs[layer + 1, j], np.float32(0))
        at += inner * outer + outer


@kernel((VECTOR, INDICES, MATRIX, MATRIX, VECTOR), fastmath=True)
def _backward(weights: Array, widths: Array, outputs: Array, errors: Array, gradient: Array) -> None:
    """Add one row's share to the gradient, from the last row of `errors`."""
    at = np.uint64(weights.size)
    for layer in range(widths.size - 2, -1, -1):
        inner, outer = np.uint64(widths[layer]), np.uint64(widths[layer + 1])
        at -= inner * outer + outer
        for j in range(outer):
            gradient[at + inner * outer + j] += errors[layer + 1, j]
        for i in range(inner):
            value, error = outputs[layer, i], np.float32(0)
            if value != 0:  # which a hidden unit is only where its ReLU passes the error on
                for j in range(outer):
                    gradient[at + i * outer + j] += value * errors[layer + 1, j]
                    error += weights[at + i * outer + j] * errors[layer + 1, j]
            errors[layer, i] = error


@kernel((VECTOR, MATRIX, INDICES, reads("float32", 2), reads("float32", 2), INDICES, INT, DOUBLE, INT), fastmath=True)
def _epoch(
    weights: Array,
    adam_state: Array,
    widths: Array,
    X: Array,
    targets: Array,
    order: Array,
    batch_size: int,
    learning_rate: float,
    step: int,
) -> None:
    gradient, mean, variance = adam_state[0], adam_state[1], adam_state[2]
    outputs = np.zeros((widths.size, widths.max()), np.float32)
    errors = np.zeros_like(outputs)
    last, one = widths.size - 1, np.float32(1)
    for start in range(0, order.size, batch_size):
        batch = order[start : start + batch_size]
        share = np.float32(1 / (batch.size * widths[last]))
        gradient[:] = 0
        for row in batch:
            for i in range(widths[0]):
                outputs[0, i] = X[row, i]
            _forward(weights, widths, outputs)
            for j in range(widths[last]):
                # Capped, because subnormal numbers would slow every product that follows.
                sigmoid = one / (one + np.exp(min(-outputs[last, j], np.float32(30))))
                errors[last, j] = (sigmoid - targets[row, j]) * share
            _backward(weights, widths, outputs, errors, gradient)
        step += 1
        adam(weights, gradient, mean, variance, learning_rate, step)
