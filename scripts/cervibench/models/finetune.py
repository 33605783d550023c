"""Fine-tuning a pretrained ResNet, resumably."""

import copy
import hashlib
import json
import time
from typing import Any, Self

import numpy as np
import torch
from transformers import AutoConfig, AutoModel

from cervibench.arrays import Array
from cervibench.backbones.network import Normalizer, on_device
from cervibench.digest import digest
from cervibench.models.base import Classifier
from cervibench.models.checkpoints import Checkpoints
from cervibench.specs import IMAGENET_MEAN, IMAGENET_STD

SECONDS_BETWEEN_CHECKPOINTS = 30


class FineTuned(Classifier):
    """All of the backbone and a new linear head, trained by Adam on the cross-entropy, without augmentation.

    X has one column of equally sized pictures, which are all kept on the device. With `checkpoints`, an interrupted
    fit goes on from its last saved epoch and ends with the same weights.
    """

    def __init__(
        self,
        epochs: int = 200,
        batch_size: int = 40,
        learning_rate: float = 1e-4,
        bfloat16: bool = False,
        device: str = "cpu",
        random_state: int | None = None,
    ) -> None:
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.bfloat16 = bfloat16
        self.device = device
        self.random_state = random_state

    def fit(self, X: Array, y: Array, pretrained: Any, checkpoints: Checkpoints | None = None) -> Self:
        """`pretrained` is the transformers model to start from. It is left as it is."""
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.architecture_ = pretrained.config.to_json_string()
        stacked = _pictures(X)
        key = digest(self.get_params(), hashlib.sha256(stacked.data).hexdigest(), codes.tolist())

        torch.manual_seed(self.random_state or 0)
        torch.backends.cudnn.deterministic = True
        network = self._with_head(copy.deepcopy(pretrained), self.device).train()
        optimizer = torch.optim.Adam(network.parameters(), self.learning_rate, fused=True)
        first_epoch = _restore(checkpoints.load(key) if checkpoints else {}, network, optimizer)

        pictures, labels = torch.from_numpy(stacked).to(self.device), torch.from_numpy(codes).to(self.device)
        normalize = Normalizer(IMAGENET_MEAN, IMAGENET_STD, self.device)
        summed_loss = torch.zeros((), device=self.device)

        def step(batch: Any) -> None:
            optimizer.zero_grad()
            loss = torch.nn.functional.cross_entropy(self._logits(network, normalize(pictures[batch])), labels[batch])
            loss.backward()
            optimizer.step()
            summed_loss.add_(loss.detach(), alpha=len(batch))

        saved_at = time.monotonic()
        for epoch in range(first_epoch, self.epochs):
            summed_loss.zero_()
            order = np.random.default_rng([self.random_state or 0, epoch]).permutation(len(codes))
            for batch in torch.from_numpy(order).to(self.device).split(self.batch_size):
                if len(batch) > 1:  # batch normalisation needs two
                    step(batch)

            finished = epoch + 1 == self.epochs
            due = finished or time.monotonic() - saved_at >= SECONDS_BETWEEN_CHECKPOINTS
            if due or epoch == first_epoch:
                print(f"{len(y)} pictures, epoch {epoch + 1} of {self.epochs}: loss {summed_loss.item() / len(y):.3g}")
            if due:
                if checkpoints:
                    adam = {} if finished else optimizer.state_dict()["state"]
                    checkpoints.save(key, _state(epoch + 1, network, adam))
                saved_at = time.monotonic()
        self.weights_ = _arrays(network.state_dict())
        return self

    def predict_proba(self, X: Array) -> Array:
        device = self.device if torch.cuda.is_available() else "cpu"  # a saved model may have left its GPU behind
        backbone = AutoModel.from_config(
            AutoConfig.for_model(**json.loads(self.architecture_)), trust_remote_code=False
        )
        network = self._with_head(backbone, device).eval()
        network.load_state_dict({name: torch.tensor(value) for name, value in self.weights_.items()})

        normalize = Normalizer(IMAGENET_MEAN, IMAGENET_STD, device)
        logits = []
        with torch.inference_mode():
            for start in range(0, len(X), self.batch_size):
                batch = torch.from_numpy(_pictures(X[start : start + self.batch_size])).to(device)
                logits.append(self._logits(network, normalize(batch)))
        return torch.cat(logits).double().softmax(dim=1).cpu().numpy()

    def _with_head(self, backbone: Any, device: str) -> Any:
        head = torch.nn.Linear(backbone.config.hidden_sizes[-1], len(self.classes_))
        return on_device(torch.nn.ModuleDict({"backbone": backbone, "head": head}), device)

    def _logits(self, network: Any, inputs: Any) -> Any:
        with torch.autocast(inputs.device.type, torch.bfloat16, self.bfloat16):
            features = network["backbone"](inputs).pooler_output
        return network["head"](features.flatten(1).float())


def _pictures(X: Array) -> Array:
    return np.stack([np.asarray(picture) for picture in X[:, 0]])


def _arrays(tensors: dict[str, Any], prefix: str = "") -> dict[str, Array]:
    return {prefix + name: tensor.cpu().numpy() for name, tensor in tensors.items()}


def _state(epochs: int, network: Any, adam: dict[int, Any]) -> dict[str, Array]:
    arrays = {"epochs": np.array(epochs), **_arrays(network.state_dict())}
    for index, moments in adam.items():
        arrays |= _arrays(moments, f"adam/{index}/")
    return arrays


def _restore(arrays: dict[str, Array], network: Any, optimizer: Any) -> int:
    """Load a checkpoint, if there is one, and return its number of epochs."""
    if arrays:
        network.load_state_dict({name: torch.tensor(arrays[name]) for name in network.state_dict()})
        state = optimizer.state_dict()
        for index, parameter in enumerate(network.parameters()):
            if f"adam/{index}/step" in arrays:
                saved = {
                    name: torch.tensor(arrays[f"adam/{index}/{name}"]) for name in ("step", "exp_avg", "exp_avg_sq")
                }
                # Fused Adam walks memory in order, so each average must be laid out like its parameter.
                like = {name: torch.empty_like(parameter).copy_(saved[name]) for name in ("exp_avg", "exp_avg_sq")}
                state["state"][index] = saved | like
        optimizer.load_state_dict(state)
    return int(arrays.get("epochs", 0))
