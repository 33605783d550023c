"""What fine-tuning starts from."""

from collections.abc import Callable
from typing import Any, NamedTuple

from cervibench.errors import InputError
from cervibench.loading import load
from cervibench.specs import IMAGENET_MEAN, IMAGENET_STD, Call


class Start(NamedTuple):
    make: Callable[[], Any]  # a new transformers model, or a user's torch module
    mean: tuple[float, ...] = IMAGENET_MEAN
    std: tuple[float, ...] = IMAGENET_STD
    own: bool = False  # it is a user's


def own_start(network: Call) -> Start:
    def make() -> object:
        try:
            return load(network.name)(**network.keywords)
        except TypeError as error:
            raise InputError(f"{network.name} does not take the settings {network.keywords}: {error}") from error

    return Start(make, own=True)
