"""Fine-tuning a pretrained ResNet, resumably."""

import hashlib
import time
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch

from cervibench.arrays import Array
from cervibench.models.backbone import load_backbone, normalized
from cervibench.models.base import Classifier
from cervibench.plan.code import code_digest, digest
from cervibench.store import DamagedFileError, read_arrays, read_picture, write_arrays

SECONDS_BETWEEN_CHECKPOINTS = 30


class FineTuned(Classifier):
    """All of the backbone and a new linear head, trained by Adam on the cross-entropy, without augmentation.

    X has one column: the paths of equally sized pictures, which are all kept on the device. With a folder for
    `checkpoints`, an interrupted fit goes on from its last saved epoch and ends with the same weights.
    """

    def __init__(
        self,
        model: str = "microsoft/resnet-50",
        epochs: int = 200,
        batch_size: int = 40,
        learning_rate: float = 1e-4,
        bfloat16: bool = False,
        device: str = "cpu",
        random_state: int | None = None,
    ) -> None:
        self.model = model
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.bfloat16 = bfloat16
        self.device = device
        self.random_state = random_state

    def fit(self, X: Array, y: Array, checkpoints: Path | None = None) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        stacked = _pictures(X)
        key = digest(self.get_params(), hashlib.sha256(stacked.data).hexdigest(), codes.tolist(), code_digest(__name__))
        path = checkpoints / f"{key}.npz" if checkpoints else None
        pictures, labels = torch.from_numpy(stacked).to(self.device), torch.from_numpy(codes).to(self.device)
        torch.manual_seed(self.random_state or 0)
        torch.backends.cudnn.benchmark = True
        network = self._network().train()
        optimizer = torch.optim.Adam(network.parameters(), self.learning_rate, fused=True)
        saved_at = time.monotonic()
        for epoch in range(_restore(path, network, optimizer), self.epochs):
            order = np.random.default_rng([self.random_state or 0, epoch]).permutation(len(codes))
            for batch in torch.from_numpy(order).to(self.device).split(self.batch_size):
                if len(batch) > 1:  # batch normalisation needs two
                    loss = torch.nn.functional.cross_entropy(self._logits(network, pictures[batch]), labels[batch])
                    optimizer.zero_grad()
                    loss.backward()
                    optimizer.step()
            finished = epoch + 1 == self.epochs
            if path and (finished or time.monotonic() - saved_at >= SECONDS_BETWEEN_CHECKPOINTS):
                _save(path, epoch + 1, network, {} if finished else optimizer.state_dict()["state"])
                saved_at = time.monotonic()
        self.weights_ = _arrays(network.state_dict())
        return self

    def predict_proba(self, X: Array) -> Array:
        network = self._network().eval()
        network.load_state_dict({name: torch.tensor(value) for name, value in self.weights_.items()})
        with torch.inference_mode():
            batches = (
                torch.from_numpy(_pictures(X[i : i + self.batch_size])) for i in range(0, len(X), self.batch_size)
            )
            logits = torch.cat([self._logits(network, batch.to(self.device)) for batch in batches])
        return logits.double().softmax(dim=1).cpu().numpy()

    def _network(self) -> Any:
        backbone = load_backbone(self.model, self.device)
        head = torch.nn.Linear(backbone.config.hidden_sizes[-1], len(self.classes_)).to(self.device)
        return torch.nn.ModuleDict({"backbone": backbone, "head": head})

    def _logits(self, network: Any, pictures: Any) -> Any:
        with torch.autocast(self.device, torch.bfloat16, self.bfloat16):
            features = network["backbone"](normalized(pictures)).pooler_output
        return network["head"](features.flatten(1).float())


def _pictures(X: Array) -> Array:
    return np.stack([read_picture(path) for path in X[:, 0]])


def _arrays(tensors: dict[str, Any], prefix: str = "") -> dict[str, Array]:
    return {prefix + name: tensor.cpu().numpy() for name, tensor in tensors.items()}


def _save(path: Path, epochs: int, network: Any, state: dict[int, Any]) -> None:
    arrays = {"epochs": np.array(epochs), **_arrays(network.state_dict())}
    for index, moments in state.items():
        arrays |= _arrays(moments, f"adam/{index}/")
    write_arrays(path, arrays)


def _restore(path: Path | None, network: Any, optimizer: Any) -> int:
    """Load a checkpoint and return its number of epochs; 0 if there is no whole one."""
    try:
        arrays = read_arrays(path) if path else {}
    except DamagedFileError:
        arrays = {}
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
