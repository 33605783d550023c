"""Running a frozen network in PyTorch: on a GPU, and on the processor if OpenVINO cannot take it over."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import batched

import numpy as np
import torch

from cervibench.arrays import Array
from cervibench.backbones.network import Embedder, Normalizer, load_pretrained, on_device
from cervibench.backbones.weights import weights_folder
from cervibench.specs import Device, Weights


@cache
def embedder(weights: Weights, depths: int) -> Embedder:
    network = load_pretrained(str(weights_folder(weights)), weights.model)
    return Embedder(network, Normalizer(weights.mean, weights.std), depths)


class InTorch:
    def __init__(self, weights: Weights, depths: int, device: Device, batch: int) -> None:
        self._network = on_device(embedder(weights, depths), device)
        self._device, self._bfloat16 = device, weights.precision == "bfloat16"
        self._batch = batch

    def __call__(self, pictures: Sequence[Array]) -> Iterator[list[Array]]:
        """Every batch is filled to the same size, so the kernels, and with them the values, are always the same."""
        for some in batched(pictures, self._batch, strict=False):
            filled = np.stack([*some, *[some[0]] * (self._batch - len(some))])
            with torch.inference_mode(), torch.autocast(self._device, torch.bfloat16, self._bfloat16):
                outputs = self._network(torch.from_numpy(filled).to(self._device))
            arrays = [output[: len(some)].float().cpu().numpy() for output in outputs]
            yield from ([array[at : at + 1] for array in arrays] for at in range(len(some)))
