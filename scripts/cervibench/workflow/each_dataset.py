"""A data set's input or param function, made into one for all data sets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any


@dataclass(frozen=True)
class ForEachDataset:
    names: Sequence[str]

    def values[T](self, function: Callable[[Any], T]) -> Callable[[Any], dict[str, T]]:
        return lambda wildcards: {name: function(SimpleNamespace(dataset=name)) for name in self.names}

    def files(self, function: Callable[[Any], list[str]]) -> Callable[[Any], list[str]]:
        return lambda wildcards: [file for files in self.values(function)(wildcards).values() for file in files]
