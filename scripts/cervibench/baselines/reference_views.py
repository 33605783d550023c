"""What the reference method takes from its pretrained network."""

from collections.abc import Sequence

import numpy as np

from cervibench.arrays import Array
from cervibench.backbones.anatomy import Embedding, Layer
from cervibench.features import salience
from cervibench.images import resize
from cervibench.specs import ORIGINAL, Modality
from cervibench.stages.sample import Outcome, Sample, Viewing

DEPTHS = 4


def views(sample: Sample, modality: Modality, columns: int, rows: int) -> Viewing:
    """The last layer's class token, mean patch and grid of patches; and `layers`, as [view, depth, number].

    Its views are those of `models.reference.parts.VIEWS`: all patches alike, and weighted by where the nucleus or the
    white tissue is.
    """
    patch = sample.anatomy().patch
    rgb = resize(sample.picture(ORIGINAL), patch * columns, patch * rows)
    if modality == "cytology":
        salient, sharpness, centring = salience.darkness(rgb), 2, 3
    else:
        salient, sharpness, centring = salience.whiteness_without_glare(rgb), 1, 5

    def focused(layer: Layer) -> Array:
        return _moments(layer, salience.focus(salient, layer.grid.shape[:2], sharpness, centring))

    def describe(seen: Sequence[Embedding]) -> Outcome:
        depths = seen[0].layers
        layers = _stacked([list(map(_summary, depths)), list(map(focused, depths))])
        last = depths[-1]
        return Outcome({"token": last.token, "mean_patch": last.mean, "layers": layers, **_as_bytes(last.grid)})

    return Viewing([rgb], describe, DEPTHS)


def _summary(layer: Layer) -> Array:
    rows, columns = layer.grid.shape[:2]
    moments = _moments(layer, np.full((rows, columns), 1 / (rows * columns), np.float32))
    return np.concatenate([moments, layer.token]) if layer.has_token else moments


def _moments(layer: Layer, weights: Array) -> Array:
    """The patches' weighted mean and standard deviation."""
    patches = layer.grid.reshape(weights.size, -1)
    mean = weights.ravel() @ patches
    return np.concatenate([mean, np.sqrt(weights.ravel() @ np.square(patches - mean))])


def _as_bytes(grid: Array) -> dict[str, Array]:
    """Each patch as codes from −127 to 127 and its step. The grids are the largest part of a results folder."""
    steps = np.maximum(np.abs(grid).max(axis=2, keepdims=True) / 127, 1e-12)
    return {"patch_codes": np.rint(grid / steps).astype(np.int8), "patch_steps": steps}


def _stacked(vectors: list[list[Array]]) -> Array:
    """Shorter ones are filled with zeros."""
    longest = max(len(vector) for view in vectors for vector in view)
    return np.array([[np.pad(vector, (0, longest - len(vector))) for vector in view] for view in vectors], np.float16)
