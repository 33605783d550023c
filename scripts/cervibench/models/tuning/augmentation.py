"""Random changes of view and light that leave a picture's class as it is."""

from typing import Any

import numpy as np
import torch

TURN = {"cytology": np.pi, "colposcopy": np.pi / 12}  # a cell has no upright, but a cervix has
LEAST_VIEW = 0.8  # of the picture's side
LIGHT, CAST, CONTRAST = 0.15, 0.05, 0.15


def augmented(pictures: Any, modality: str, rng: np.random.Generator) -> Any:
    """Mirror, turn, zoom and shift square pictures [picture, row, column, RGB], and change their light and colour."""
    count = len(pictures)
    angle, view = rng.uniform(-1, 1, count) * TURN[modality], rng.uniform(LEAST_VIEW, 1, count)
    mirror, shift = rng.choice([-1, 1], count), rng.uniform(-1, 1, (2, count)) * (1 - view)
    cos, sin = view * np.cos(angle), view * np.sin(angle)
    affine = np.array([[mirror * cos, -sin, shift[0]], [mirror * sin, cos, shift[1]]]).transpose(2, 0, 1)
    gain = 1 + rng.uniform(-LIGHT, LIGHT, (count, 1, 1, 1)) + rng.uniform(-CAST, CAST, (count, 1, 1, 3))
    contrast = 1 + rng.uniform(-CONTRAST, CONTRAST, (count, 1, 1, 1))

    def tensor(values: np.ndarray) -> Any:
        return torch.from_numpy(values.astype(np.float32)).to(pictures.device, non_blocking=True)

    planes = pictures.permute(0, 3, 1, 2).float()
    grid = torch.nn.functional.affine_grid(tensor(affine), list(planes.shape), align_corners=False)
    moved = torch.nn.functional.grid_sample(planes, grid, padding_mode="reflection", align_corners=False)
    moved = moved.permute(0, 2, 3, 1).contiguous()
    mean = moved.mean((1, 2, 3), keepdim=True)
    return (((moved - mean) * tensor(contrast) + mean) * tensor(gain)).clamp(0, 255)
