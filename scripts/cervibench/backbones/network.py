"""A pretrained network in PyTorch, whatever its design."""

import inspect
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, logging

from cervibench.errors import InputError


def load_pretrained(folder: str, name: str) -> Any:
    """Of a network for pictures and text, the part for pictures."""
    logging.set_verbosity_error()  # it would list a classifier's unused head, and the gaps that are checked below
    logging.disable_progress_bar()
    try:
        model, loaded = AutoModel.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False, output_loading_info=True
        )
    except Exception as error:  # transformers' errors have no common base
        raise InputError(f"the pretrained network {name} cannot be loaded ({error})") from error

    network = getattr(model, "vision_model", model)
    if "pixel_values" not in inspect.signature(network.forward).parameters:
        raise InputError(f"the pretrained network {name} does not take pictures")
    # A classifier's files lack these, and nothing here uses them.
    if missing := sorted(key for key in loaded["missing_keys"] if "pooler" not in key and "mask_token" not in key):
        raise InputError(f"the files of {name} lack {len(missing)} of its weights, such as {missing[0]}")
    return network


def untrained(architecture: str) -> Any:
    """From the text of its config.json."""
    return AutoModel.from_config(AutoConfig.for_model(**json.loads(architecture)), trust_remote_code=False)


def on_device(network: Any, device: str) -> Any:
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("`device` is cuda, but PyTorch finds no GPU")
    torch.backends.cudnn.allow_tf32 = False  # a GPU would round each convolution's inputs to 10 bits
    return network.to(device, memory_format=torch.channels_last)


class Normalizer(torch.nn.Module):
    """From [picture, row, column, RGB], 0 to 255, to a network's input, still laid out channels-last."""

    def __init__(self, mean: tuple[float, ...], std: tuple[float, ...]) -> None:
        super().__init__()
        self.register_buffer("mean", 255 * torch.tensor(mean, dtype=torch.float32), persistent=False)
        self.register_buffer("std", 255 * torch.tensor(std, dtype=torch.float32), persistent=False)

    def forward(self, pictures: Any) -> Any:
        return ((pictures.float() - self.mean) / self.std).permute(0, 3, 1, 2)


def run_pretrained(network: Any, inputs: Any, depths: int = 1) -> list[Any]:
    """The hidden states at so many evenly spaced depths, channels last; then a convolutional network's pooling."""
    resizes = "interpolate_pos_encoding" in inspect.signature(network.forward).parameters
    options = {"interpolate_pos_encoding": True} if resizes else {}
    outputs = network(pixel_values=inputs, output_hidden_states=depths > 1, **options)

    last = outputs.last_hidden_state
    earlier = [outputs.hidden_states[(len(outputs.hidden_states) - 1) * step // depths] for step in range(1, depths)]
    if last.ndim == 3:
        return [*(torch.nn.functional.layer_norm(hidden, hidden.shape[-1:]) for hidden in earlier), last]
    pooled = outputs.get("pooler_output", last.mean((2, 3)))
    return [*(hidden.permute(0, 2, 3, 1) for hidden in (*earlier, last)), pooled.flatten(1)]


class Embedder(torch.nn.Module):
    """A frozen network, from pictures as bytes to what `run_pretrained` gives."""

    def __init__(self, network: Any, normalizer: Normalizer, depths: int) -> None:
        super().__init__()
        self.network, self.normalizer, self.depths = network, normalizer, depths
        self.eval()

    def forward(self, pictures: Any) -> list[Any]:
        return run_pretrained(self.network, self.normalizer(pictures), self.depths)

    @contextmanager
    def for_one_size(self) -> Iterator[None]:
        """A transformer keeps the position embeddings of its first run, as OpenVINO would resize some differently."""
        kept: list[Any] = []
        embeddings = getattr(self.network, "embeddings", None)
        resize = getattr(embeddings, "interpolate_pos_encoding", None)
        if not (embeddings and resize):
            yield
            return

        def resize_once(*arguments: Any) -> Any:
            if not kept:
                kept.append(resize(*arguments).detach().clone())
            return kept[0]

        embeddings.interpolate_pos_encoding = resize_once
        try:
            yield
        finally:
            del embeddings.interpolate_pos_encoding
