"""What a long fit needs in order to go on after an interruption."""

from typing import Protocol

from cervibench.arrays import Array


class Checkpoints(Protocol):
    def load(self, key: str) -> dict[str, Array]:
        """What was last saved under the key, or nothing."""

    def save(self, key: str, arrays: dict[str, Array]) -> None: ...
