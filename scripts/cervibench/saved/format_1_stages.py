"""The stage that only the models of release 0.1.0 use."""

from collections.abc import Sequence

import numpy as np

from cervibench.backbones.anatomy import Embedding
from cervibench.images import resize
from cervibench.specs import ORIGINAL
from cervibench.stages.sample import Outcome, Sample, Viewing

PATCH = 14


def patch_grid(sample: Sample, columns: int, rows: int) -> Viewing:
    """That release took any registers for patches, and its models have learnt from them so."""

    def describe(seen: Sequence[Embedding]) -> Outcome:
        last = seen[0].layers[-1]
        tokens = np.concatenate([last.leading[1:], *last.grid])
        patches = tokens.reshape(rows, columns, -1).astype(np.float16)
        return Outcome({"token": last.token, "mean_patch": tokens.mean(axis=0), "patches": patches})

    return Viewing([resize(sample.picture(ORIGINAL), PATCH * columns, PATCH * rows)], describe)
