"""How far a fit has come, as arrays that a checkpoint can hold."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch

from cervibench.arrays import Array
from cervibench.errors import InputError

Arrays = dict[str, Array]
MOMENTS = ("exp_avg", "exp_avg_sq")


@dataclass
class Progress:
    """The best epoch is the one with the least loss on the held-out rows. Without any, it is the last."""

    epochs: int = 0
    best_epoch: int = 0
    best_loss: float = np.inf
    best_weights: Arrays = field(default_factory=dict)
    best_scores: Array = field(default_factory=lambda: np.zeros(0))

    def note_best(self, network: Any) -> None:
        self.best_epoch, self.best_weights = self.epochs, weights_of(network)

    def as_arrays(self, network: Any, optimizer: Any, finished: bool) -> Arrays:
        numbers = {name: np.asarray(value) for name, value in vars(self).items() if name != "best_weights"}
        arrays = numbers | _under("best/", self.best_weights)
        if not finished:
            arrays |= _under("now/", weights_of(network))
            for index, moments in optimizer.state_dict()["state"].items():
                arrays |= _under(f"adam/{index}/", {name: value.cpu().numpy() for name, value in moments.items()})
        return arrays


def weights_of(network: Any) -> Arrays:
    return {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}


def load_weights(network: Any, weights: Arrays) -> None:
    try:
        network.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    except RuntimeError as error:
        raise InputError(f"the network has changed since these weights were trained: {error}") from error


def resumed(arrays: Arrays, network: Any, optimizer: Any) -> Progress:
    """Put the network and the optimizer back as they were at a checkpoint, if there is one."""
    if not arrays:
        return Progress()
    if now := _within("now/", arrays):
        load_weights(network, now)
        state = optimizer.state_dict()
        parameters = (parameter for group in optimizer.param_groups for parameter in group["params"])
        for index, parameter in enumerate(parameters):
            if saved := {name: torch.tensor(value) for name, value in _within(f"adam/{index}/", arrays).items()}:
                # Fused Adam walks memory in order, so each average must be laid out like its parameter.
                like = {name: torch.empty_like(parameter).copy_(saved[name]) for name in MOMENTS}
                state["state"][index] = saved | like
        optimizer.load_state_dict(state)
    return Progress(
        epochs=int(arrays["epochs"]),
        best_epoch=int(arrays["best_epoch"]),
        best_loss=float(arrays["best_loss"]),
        best_weights=_within("best/", arrays),
        best_scores=arrays["best_scores"],
    )


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {prefix + name: array for name, array in arrays.items()}


def _within(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
