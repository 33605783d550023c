"""A feature function: an RGB uint8 array in; a vector, or a dict of numbers and vectors, out."""

import numpy as np


def colour_quantiles(rgb: np.ndarray, steps: int = 5) -> dict[str, np.ndarray]:
    quantiles = np.quantile(rgb.reshape(-1, 3), np.linspace(0.05, 0.95, steps), axis=0)
    return dict(zip(("red", "green", "blue"), quantiles.T))
