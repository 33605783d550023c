"""A frozen pretrained network's view of pictures."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from cervibench.arrays import Array
from cervibench.backbones.anatomy import Anatomy, Embedding, Layer
from cervibench.backbones.weights import fetch, read_anatomy
from cervibench.specs import Device, Weights

GPU_BATCH = 32
Engine = Callable[[Sequence[Array]], Iterable[list[Array]]]  # from pictures of one shape to the outputs for each


class FrozenNetwork:
    """It loads on first use, so a job whose images are all current does not wait for it."""

    def __init__(self, weights: Weights, device: Device, threads: int = 1) -> None:
        self.weights, self.device, self.threads = weights, device, threads
        self.at_a_time = GPU_BATCH if device == "cuda" else 8 * threads
        self._engines: dict[tuple[int, tuple[int, ...]], Engine] = {}

    @cached_property
    def anatomy(self) -> Anatomy:
        return read_anatomy(self.weights)

    def embed(self, pictures: Sequence[Array], depths: int = 1) -> list[Embedding]:
        """Of RGB pictures of one size. No value depends on the other pictures."""
        shape = pictures[0].shape
        if (depths, shape) not in self._engines:
            self._engines[depths, shape] = self._engine(depths, shape)

        found = []
        for outputs in self._engines[depths, shape](pictures):
            batches = (self.anatomy.layer(hidden, *shape[:2]) for hidden in outputs[:depths])
            layers = [Layer(batch.leading[0], batch.grid[0]) for batch in batches]
            found.append(Embedding(layers, outputs[depths][0] if len(outputs) > depths else layers[-1].token))
        return found

    def _engine(self, depths: int, shape: tuple[int, ...]) -> Engine:
        if self.device == "cpu":
            from cervibench.backbones.in_openvino import InOpenVino, NotConvertibleError

            try:
                identified = self.weights if self.weights.checksum else fetch(self.weights)
                return InOpenVino(identified, depths, shape, self.threads)
            except NotConvertibleError as error:
                print(f"{self.weights.model} runs in PyTorch, which is slower, as OpenVINO fails on it: {error}")

        from cervibench.backbones.in_torch import InTorch

        return InTorch(self.weights, depths, self.device, batch=GPU_BATCH if self.device == "cuda" else 1)
