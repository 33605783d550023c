"""A pretrained network's description of the whole picture."""

import numpy as np

from cervibench.images import resize
from cervibench.specs import ORIGINAL
from cervibench.stages.sample import Outcome, Sample

PATCH = 14


def pooled(sample: Sample, side: int) -> Outcome:
    """Of any network: the mean of its last feature map or, for a transformer, its first token and the others' mean."""
    last = sample.embed(resize(sample.picture(ORIGINAL), side, side))["last_hidden_state"]
    if last.ndim == 3:
        return Outcome({"mean": last.mean(axis=(1, 2))})
    return Outcome({"token": last[0], "mean": last[1:].mean(axis=0)})


def patch_grid(sample: Sample, columns: int, rows: int) -> Outcome:
    """Of DINOv2: its class token, the mean of its patch tokens, and the grid of those."""
    tokens = sample.embed(resize(sample.picture(ORIGINAL), PATCH * columns, PATCH * rows))["last_hidden_state"]
    patches = tokens[1:].reshape(rows, columns, -1)
    return Outcome({"token": tokens[0], "mean_patch": tokens[1:].mean(axis=0), "patches": patches.astype(np.float16)})
