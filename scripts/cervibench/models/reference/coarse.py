"""From DINOv2's grid of patches to maps of the nucleus and of the whole cell, four times as fine as the grid."""

from typing import Any

import numpy as np
from torch import nn

from cervibench.arrays import Array
from cervibench.images import resize
from cervibench.segment.regions import REGION

FINER = 4


def network(channels: int) -> Any:
    return nn.Sequential(
        nn.Conv2d(channels, 48, 1),
        nn.BatchNorm2d(48),
        nn.ReLU(),
        nn.Conv2d(48, 32, 3, padding=1),
        nn.BatchNorm2d(32),
        nn.ReLU(),
        nn.Conv2d(32, 2 * FINER**2, 1),
        nn.PixelShuffle(FINER),
    )


def target(mask: Array, rows: int, columns: int) -> Array:
    """The share of each fine cell that is region, and that is region or cytoplasm."""
    return resize(np.dstack([mask == REGION, mask > 0]).astype(np.float32), FINER * columns, FINER * rows)
