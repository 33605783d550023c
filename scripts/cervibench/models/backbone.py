"""Running pretrained networks."""

from functools import cache
from typing import Any

import torch
from transformers import AutoModel

from cervibench.arrays import Array
from cervibench.errors import InputError
from cervibench.models.weights import weights_folder

IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def load_backbone(model: str, device: str) -> Any:
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("`device` is cuda, but PyTorch finds no GPU")
    network = AutoModel.from_pretrained(weights_folder(model), use_safetensors=True, trust_remote_code=False)
    return network.to(device, memory_format=torch.channels_last)


def normalized(pictures: Any) -> Any:
    """From a uint8 tensor [image, row, column, RGB] to the networks' input, still laid out channels-last."""
    mean, std = _statistics(pictures.device)
    return ((pictures - mean) / std).permute(0, 3, 1, 2)


def embed(model: str, device: str, rgb: Array) -> dict[str, Array]:
    """The network's outputs for one picture. Pictures are not batched, so a value never depends on its neighbours."""
    with torch.inference_mode():
        outputs = _frozen(model, device)(normalized(torch.from_numpy(rgb).to(device)[None]))
    return {name: value[0].cpu().numpy() for name, value in outputs.items()}


@cache
def _frozen(model: str, device: str) -> Any:
    network = load_backbone(model, device).eval()
    for layer in network.modules():
        if hasattr(layer, "convolution") and hasattr(layer, "normalization"):
            layer.convolution = torch.nn.utils.fuse_conv_bn_eval(layer.convolution, layer.normalization)
            layer.normalization = torch.nn.Identity()
    return network


@cache
def _statistics(device: Any) -> Any:
    return 255 * torch.tensor((IMAGENET_MEAN, IMAGENET_STD), device=device)
