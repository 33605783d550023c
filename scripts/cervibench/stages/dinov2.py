"""DINOv2's description of the picture: its class token, the mean of its patch tokens, and the grid of those."""

import numpy as np

from cervibench.images import resize
from cervibench.models.backbone import embed
from cervibench.stages.sample import Outcome, Sample

PATCH = 14


def compute(sample: Sample, model: str, device: str, columns: int, rows: int) -> Outcome:
    tokens = embed(model, device, resize(sample.picture("original"), PATCH * columns, PATCH * rows))[
        "last_hidden_state"
    ]
    patches = tokens[1:].reshape(rows, columns, -1)
    return Outcome({"token": tokens[0], "mean_patch": tokens[1:].mean(axis=0), "patches": patches.astype(np.float16)})
