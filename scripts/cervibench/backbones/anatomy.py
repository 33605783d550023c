"""How a pretrained network lays out what it sees, as its own config.json says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from cervibench.arrays import Array
from cervibench.errors import InputError

USUAL_STRIDE = 32  # of a convolutional network that states no stages
MOST_CLASS_TOKENS = 2


class Layer(NamedTuple):
    """Arrays or tensors. Those of a batch have an axis for the pictures in front."""

    leading: Any  # [token, channel]: the class token and then any registers; a convolutional network has none
    grid: Any  # [row, column, channel]

    @property
    def mean(self) -> Any:
        return self.grid.mean((-3, -2))

    @property
    def has_token(self) -> bool:
        return self.leading.shape[-2] > 0

    @property
    def token(self) -> Any:
        """The class token or, without one, the grid's mean."""
        return self.leading[..., 0, :] if self.has_token else self.mean


class Embedding(NamedTuple):
    layers: list[Layer]  # at evenly spaced depths, the last one last
    pooled: Array  # the network's own summary


@dataclass(frozen=True)
class Anatomy:
    patch: int  # the pixels along one side of a cell of the last grid
    registers: int

    def fitted(self, side: int) -> int:
        """The nearest side that holds whole patches."""
        return self.patch * max(1, round(side / self.patch))

    def layer(self, hidden: Any, height: int, width: int) -> Layer:
        """From [picture, token, channel] or [picture, row, column, channel], for pictures of that size."""
        if hidden.ndim == 4:
            return Layer(hidden[:, 0, :0], hidden)

        pictures, tokens, channels = hidden.shape
        for finer in (1, 2, 4, 8):  # the early stages of a transformer that merges its patches
            rows, columns = finer * height // self.patch, finer * width // self.patch
            leading = tokens - rows * columns
            if 0 <= leading - self.registers <= MOST_CLASS_TOKENS:
                return Layer(hidden[:, :leading], hidden[:, leading:].reshape(pictures, rows, columns, channels))
        raise InputError(f"the pretrained network's {tokens} tokens are no grid of a {width}×{height} picture")


class Network(Protocol):
    """All that stages know of one, so that a new PyTorch does not make their other work out of date."""

    at_a_time: int  # images, for the best speed

    @property
    def anatomy(self) -> Anatomy: ...

    def embed(self, pictures: Sequence[Array], depths: int) -> list[Embedding]: ...


def anatomy_of(config: Mapping[str, Any]) -> Anatomy:
    config = config.get("vision_config") or config
    if "mask_ratio" in config:
        raise InputError("the pretrained network is a masked autoencoder, which hides and shuffles its patches")

    if "depths" in config:
        patch = config.get("patch_size", 4) * 2 ** (len(config["depths"]) - 1)
    else:
        patch = config.get("patch_size", USUAL_STRIDE)
    if not isinstance(patch, int):
        raise InputError(f"the pretrained network's patch size, {patch}, is not one number")
    return Anatomy(patch, config.get("num_register_tokens", 0))
