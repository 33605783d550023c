"""What a job gives to the estimators that train a pretrained network: the network, and a place for checkpoints."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from cervibench.arrays import Array
from cervibench.backbones.weights import weights_folder
from cervibench.claims import Claims
from cervibench.code_version import code_version
from cervibench.digest import digest
from cervibench.errors import DamagedFileError
from cervibench.evaluate.fitting import Fitter
from cervibench.models.memo import Memo
from cervibench.models.tuning.start import Start
from cervibench.paths import DatasetFolder
from cervibench.specs import Method, Weights
from cervibench.store import read_arrays, write_arrays


class CheckpointFiles:
    """`scope` stands for the job, its code and its weights, so that no other fit goes on from these files."""

    def __init__(self, folder: DatasetFolder, claims: Claims, scope: str) -> None:
        self._folder, self._claims, self._scope = folder, claims, scope
        self.used: set[Path] = set()

    def load(self, key: str) -> dict[str, Array]:
        with suppress(DamagedFileError):
            return read_arrays(self._path(key))
        return {}

    def save(self, key: str, arrays: dict[str, Array]) -> None:
        write_arrays(self._path(key), arrays)

    def _path(self, key: str) -> Path:
        path = self._folder.file(self._folder.paths.checkpoint, key=digest(self._scope, key))
        self._claims.add([path])
        self.used.add(path)
        return path


def start_from(weights: Weights) -> Start:
    from cervibench.backbones.network import load_pretrained

    network = load_pretrained(str(weights_folder(weights)), weights.model)
    return Start(partial(copy.deepcopy, network), weights.mean, weights.std)


@contextmanager
def resumable_fitter(
    methods: Sequence[Method],
    folder: DatasetFolder,
    claims: Claims,
    *,
    job: str,
    seed: int,
    weights: Sequence[Weights],
    memo: Memo | None = None,
    inner_folds: int | None = None,
) -> Iterator[Fitter]:
    """The checkpoints are deleted once the block has succeeded."""
    if not any(method.trains_a_network for method in methods):
        yield Fitter(seed, memo, inner_folds=inner_folds)
        return

    networks = [method.network for method in methods]
    code = code_version(*(name for method in methods for name in method.code))
    checkpoints = CheckpointFiles(folder, claims, digest(job, weights, networks, code))
    yield Fitter(
        seed, memo, checkpoints, {each.backbone: start_from(each) for each in weights}, inner_folds=inner_folds
    )

    for path in checkpoints.used:
        path.unlink(missing_ok=True)
    claims.release(checkpoints.used)
