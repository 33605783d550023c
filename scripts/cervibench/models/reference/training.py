"""Training and running the segmenter's two small networks."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from cervibench.arrays import Array

Weights = dict[str, Array]
BATCH = 8


def train(make: Callable[[], Any], inputs: Array, targets: Array, steps: int, rate: float, seed: int) -> Weights:
    """AdamW with one cycle of learning rate, on cross-entropy plus soft Dice. Arrays are channels-last."""
    torch.manual_seed(seed)
    network = make().to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, total_steps=steps, pct_start=0.15)
    rng = np.random.default_rng(seed)
    order = np.concatenate([rng.permutation(len(inputs)) for _ in range(steps * BATCH // len(inputs) + 1)])
    for batch in order[: steps * BATCH].reshape(steps, BATCH):
        logits, wanted = network(_tensor(inputs[batch])).contiguous(), _tensor(targets[batch]).contiguous()
        found = logits.sigmoid()
        overlap = (2 * (found * wanted).sum((2, 3)) + 1) / ((found + wanted).sum((2, 3)) + 1)
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, wanted) - overlap.mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return {name: value.numpy() for name, value in network.state_dict().items()}


def restored(make: Callable[[], Any], weights: Weights) -> Callable[[Array], Array]:
    """The trained network, as a function from a batch to its probabilities."""
    network = make().eval()
    network.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    network.to(memory_format=torch.channels_last)

    def run(batch: Array) -> Array:
        with torch.inference_mode():
            return network(_tensor(batch)).sigmoid().permute(0, 2, 3, 1).contiguous().numpy()

    return run


def _tensor(batch: Array) -> Any:
    return torch.from_numpy(batch).float().permute(0, 3, 1, 2)
