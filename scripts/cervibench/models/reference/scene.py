"""What the reference method reads of one image."""

from functools import lru_cache
from typing import NamedTuple

from cervibench.arrays import Array
from cervibench.plan.code import file_state
from cervibench.store import read_arrays, read_picture

# A row of X: the paths of the working picture and of its DINOv2 features, and the states of those files.
Key = tuple[str, ...]


class Scene(NamedTuple):
    rgb: Array
    patches: Array  # [row, column, channel]
    embedding: Array


def keys(X: Array) -> list[Key]:
    """Keys under which results can be remembered: a key changes when one of its files does."""
    return [(*row, str([file_state(path) for path in row])) for row in X]


@lru_cache(maxsize=1000)
def scene(key: Key) -> Scene:
    arrays = read_arrays(key[1])
    return Scene(read_picture(key[0]), arrays["patches"], arrays["token"])
