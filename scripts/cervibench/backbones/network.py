"""Running pretrained networks."""

from functools import cached_property
from typing import Any

from cervibench.arrays import Array
from cervibench.backbones.weights import weights_folder
from cervibench.errors import InputError
from cervibench.specs import Device, Weights


def load_pretrained(weights: Weights) -> Any:
    from transformers import AutoModel

    return AutoModel.from_pretrained(weights_folder(weights), use_safetensors=True, trust_remote_code=False)


def on_device(network: Any, device: str) -> Any:
    import torch

    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("`device` is cuda, but PyTorch finds no GPU")
    return network.to(device, memory_format=torch.channels_last)


class Normalizer:
    """From a uint8 tensor [image, row, column, RGB] to a network's input, still laid out channels-last."""

    def __init__(self, mean: tuple[float, ...], std: tuple[float, ...], device: str) -> None:
        import torch

        self.mean, self.std = 255 * torch.tensor((mean, std), device=device)

    def __call__(self, pictures: Any) -> Any:
        return ((pictures - self.mean) / self.std).permute(0, 3, 1, 2)


class FrozenNetwork:
    """It loads on first use, so a job whose images are all current does not wait for PyTorch."""

    def __init__(self, weights: Weights, device: Device) -> None:
        self.weights, self.device = weights, device

    def embed(self, rgb: Array) -> dict[str, Array]:
        """The outputs for one picture. Pictures are not batched, so a value never depends on its neighbours."""
        import torch

        network, normalize = self._loaded
        with torch.inference_mode():
            outputs = network(normalize(torch.from_numpy(rgb).to(self.device)[None]))
        return {name: value[0].cpu().numpy() for name, value in outputs.items()}

    @cached_property
    def _loaded(self) -> tuple[Any, Normalizer]:
        import torch

        torch.backends.cudnn.conv.fp32_precision = "ieee"  # a GPU would round each convolution's inputs to 10 bits
        network = on_device(load_pretrained(self.weights), self.device).eval()
        for layer in network.modules():
            convolution, normalization = getattr(layer, "convolution", None), getattr(layer, "normalization", None)
            if isinstance(convolution, torch.nn.Conv2d) and isinstance(normalization, torch.nn.BatchNorm2d):
                layer.convolution = torch.nn.utils.fuse_conv_bn_eval(convolution, normalization)
                layer.normalization = torch.nn.Identity()
        return network, Normalizer(self.weights.mean, self.weights.std, self.device)
