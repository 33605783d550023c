"""Any network for pictures, with a linear head on its features."""

from typing import Any

import torch

from cervibench.backbones.anatomy import anatomy_of
from cervibench.backbones.network import Normalizer, run_pretrained
from cervibench.errors import InputError
from cervibench.models.tuning.start import Start

# Adam's, for a user's module, a pretrained convolutional network and a pretrained transformer.
OWN_RATE, CONVOLUTION_RATE, TRANSFORMER_RATE = 1e-3, 1e-4, 1e-5


class Tunable(torch.nn.Module):
    """From [picture, row, column, RGB] to logits. It is built on the processor, and the head last."""

    def __init__(self, start: Start, classes: int, side: int | None) -> None:
        super().__init__()
        self.normalizer, self.backbone = Normalizer(start.mean, start.std), start.make()
        if not isinstance(self.backbone, torch.nn.Module):
            raise InputError(f"`finetune` must name a torch module, not a {type(self.backbone).__name__}")
        self.anatomy = None if start.own else anatomy_of(self.backbone.config.to_dict())
        self.side = self.anatomy.fitted(side) if self.anatomy and side else side
        self.usual_rate = OWN_RATE

        tried = self.side or 224
        with torch.no_grad():
            width = self.eval().features(torch.zeros(2, tried, tried, 3)).shape[1]
        self.head = torch.nn.Linear(width, classes)

    def forward(self, pictures: Any, bfloat16: bool = False) -> Any:
        with torch.autocast(pictures.device.type, torch.bfloat16, bfloat16):
            features = self.features(pictures)
        return self.head(features.float())

    def features(self, pictures: Any) -> Any:
        inputs = self.normalizer(pictures)
        if self.anatomy is None:
            return self._of_own_module(inputs.contiguous())

        last, *pooled = run_pretrained(self.backbone, inputs)
        self.usual_rate = CONVOLUTION_RATE if pooled else TRANSFORMER_RATE
        if pooled:
            return pooled[0]
        layer = self.anatomy.layer(last, *pictures.shape[1:3])
        return torch.cat([layer.token, layer.mean], dim=1)

    def _of_own_module(self, inputs: Any) -> Any:
        name, size = type(self.backbone).__name__, "×".join(map(str, inputs.shape))
        try:
            output = self.backbone(inputs)
        except (RuntimeError, ValueError, TypeError) as error:
            raise InputError(f"the module {name} fails on a batch of {size} ({error}); see `training.side`") from error
        if not (isinstance(output, torch.Tensor) and output.ndim in (2, 4) and len(output) == len(inputs)):
            raise InputError(f"the module {name} must return one tensor: a vector or a feature map for each picture")
        return output.mean((2, 3)) if output.ndim == 4 else output
