"""What a pretrained network is called, so that no result carries another's name."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cervibench.settings import Backbone


def true_name(setting: str) -> str:
    """Of an entry of `backbones`: the hub's name without its commit, or the folder's without its place."""
    return Path(setting).resolve().name if Path(setting).is_dir() else setting.partition("@")[0]


@dataclass(frozen=True)
class Slot:
    """An entry of `backbones` that a method was designed around. A user may put any other network there."""

    backbone: str
    model: str
    title: str
    traits: tuple[tuple[str, object], ...]  # of its config.json, by which a copy in a folder is known
    citation: str

    def substitute(self, backbones: Mapping[str, Backbone]) -> str | None:
        """The true name of the network that is there, if it is another."""
        setting = backbones[self.backbone].location
        if not Path(setting).is_dir():
            return None if true_name(setting) == self.model else true_name(setting)
        with suppress(OSError, ValueError):  # fetching the weights says what is wrong
            stated = json.loads(Path(setting, "config.json").read_bytes())
            if all(stated.get(name) == value for name, value in self.traits):
                return None
        return true_name(setting)

    def in_words(self, backbones: Mapping[str, Backbone]) -> str:
        other = self.substitute(backbones)
        return f"{other} (in place of {self.title})" if other else self.title

    def note(self, backbones: Mapping[str, Backbone]) -> str:
        return f"on {self.in_words(backbones)}" if self.substitute(backbones) else ""

    def row_name(self, backbones: Mapping[str, Backbone]) -> str:
        """For the methods that are named after their feature set."""
        other = self.substitute(backbones)
        return re.sub(r"[^A-Za-z0-9_-]", "_", other.rpartition("/")[2]) if other else self.backbone
