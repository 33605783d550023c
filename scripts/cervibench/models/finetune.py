"""Fine-tuning a pretrained network, or training a user's, resumably."""

import hashlib
import time
from functools import partial
from typing import Any, Self

import numpy as np
import torch
from sklearn.utils.metaestimators import available_if

from cervibench.arrays import Array
from cervibench.backbones.network import on_device, untrained
from cervibench.digest import digest
from cervibench.errors import InputError
from cervibench.images import resize
from cervibench.models.base import Classifier
from cervibench.models.checkpoints import Checkpoints
from cervibench.models.splits import inner_tests
from cervibench.models.tuning.augmentation import augmented
from cervibench.models.tuning.network import Tunable
from cervibench.models.tuning.progress import Progress, load_weights, resumed
from cervibench.models.tuning.start import Start

SECONDS_BETWEEN_CHECKPOINTS = 30
STOPPING_FOLDS = 5  # one of so many parts of the groups decides when to stop


class FineTuned(Classifier):
    """All of a network and a new linear head, trained by Adam on the cross-entropy.

    X has one column of pictures, which are resized to `side` if that is set, and all kept on the device. `augment`
    names a modality. With `patience`, a fifth of the groups is held out, training ends once their loss has not fallen
    for so many epochs, and the best epoch's weights are kept. With `checkpoints`, an interrupted fit goes on from its
    last saved epoch and ends with the same weights. It predicts in float32, and on the processor where there is no GPU.
    """

    own_network: Start | None = None  # a user's code is not saved with the weights; whoever trusts it hands it over
    _network: Any = None

    def __init__(
        self,
        epochs: int = 200,
        batch_size: int = 40,
        learning_rate: float | None = 1e-4,
        bfloat16: bool = False,
        device: str = "cpu",
        head_learning_rate: float | None = None,
        side: int | None = None,
        augment: str | None = None,
        patience: int | None = None,
        random_state: int | None = None,
    ) -> None:
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.bfloat16 = bfloat16
        self.device = device
        self.head_learning_rate = head_learning_rate
        self.side = side
        self.augment = augment
        self.patience = patience
        self.random_state = random_state

    def fit(
        self, X: Array, y: Array, pretrained: Start, checkpoints: Checkpoints | None = None, groups: Array | None = None
    ) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        held_out = self._held_out(codes, groups)
        torch.manual_seed(self.random_state or 0)
        torch.backends.cudnn.deterministic = True
        network = on_device(Tunable(pretrained, len(self.classes_), self.side), self.device)

        pictures = _pictures(X, network.side)
        key = digest(self.get_params(), hashlib.sha256(pictures.data).hexdigest(), codes.tolist(), held_out.tolist())
        progress = self._train(network, pictures, codes, held_out, checkpoints, key)

        self.weights_, self.best_epoch_ = progress.best_weights, progress.best_epoch
        self.held_out_ = (codes[held_out], progress.best_scores.reshape(-1, len(self.classes_)))
        self.architecture_ = "" if pretrained.own else network.backbone.config.to_json_string(use_diff=False)
        self.normalisation_, self.predicts_in_bfloat16_ = (pretrained.mean, pretrained.std), False
        self.own_network = pretrained if pretrained.own else None
        load_weights(network, self.weights_)
        self._network = network
        return self

    @available_if(lambda self: self.patience)
    def held_out_scores(self) -> tuple[Array, Array]:
        """The classes of the rows that decided when to stop, and their scores."""
        return self.held_out_

    def predict_proba(self, X: Array) -> Array:
        if self._network is None:
            start = self.own_network or Start(partial(untrained, self.architecture_), *self.normalisation_)
            network = Tunable(start, len(self.classes_), self.side)
            load_weights(network, self.weights_)
            self._network = on_device(network, self.device if torch.cuda.is_available() else "cpu")

        starts = range(0, len(X), self.batch_size)
        batches = (torch.from_numpy(_pictures(X[at : at + self.batch_size], self._network.side)) for at in starts)
        return np.exp(_log_scores(self._network, batches, self.predicts_in_bfloat16_))

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value for name, value in super().__getstate__().items() if name not in ("own_network", "_network")
        }

    def _held_out(self, codes: Array, groups: Array | None) -> Array:
        if not self.patience:
            return np.zeros(len(codes), bool)
        groups = np.arange(len(codes)) if groups is None else groups
        tests = inner_tests(codes, groups, STOPPING_FOLDS, self.random_state or 0)
        if not tests:
            raise InputError("early stopping needs more patients in each class; set `training: {patience: null}`")
        # The first that leaves the most classes on both sides.
        return max(tests, key=lambda test: (len(set(codes[~test])), len(set(codes[test]))))

    def _train(
        self, network: Any, stacked: Array, codes: Array, held_out: Array, checkpoints: Checkpoints | None, key: str
    ) -> Progress:
        rate = self.learning_rate or network.usual_rate
        head = {"params": network.head.parameters(), "lr": self.head_learning_rate or rate}
        optimizer = torch.optim.Adam([{"params": network.backbone.parameters()}, head], rate, fused=True)
        progress = resumed(checkpoints.load(key) if checkpoints else {}, network, optimizer)
        pictures, labels = torch.from_numpy(stacked).to(self.device), torch.from_numpy(codes).to(self.device)

        first_epoch, saved_at = progress.epochs, time.monotonic()
        while not self._is_finished(progress):
            loss = self._epoch(network, optimizer, pictures, labels, np.flatnonzero(~held_out), progress.epochs)
            progress.epochs += 1
            news = f"{len(codes)} pictures, epoch {progress.epochs} of {self.epochs}: loss {loss:.3g}"
            if not np.isfinite(loss):
                raise InputError(f"fine-tuning has diverged ({news}); lower its learning_rate")

            if self.patience:
                watched = pictures[torch.from_numpy(held_out)].split(self.batch_size)
                log_scores = _log_scores(network, watched, self.bfloat16)
                unseen_loss = -log_scores[np.arange(len(log_scores)), codes[held_out]].mean()
                news += f", on held-out patients {unseen_loss:.3g}"
                if unseen_loss < progress.best_loss:
                    progress.note_best(network)
                    progress.best_loss, progress.best_scores = unseen_loss, np.exp(log_scores)
            elif self._is_finished(progress):
                progress.note_best(network)

            finished = self._is_finished(progress)
            due = finished or time.monotonic() - saved_at >= SECONDS_BETWEEN_CHECKPOINTS
            if due or progress.epochs == first_epoch + 1:
                print(news)
            if due:
                if checkpoints:
                    checkpoints.save(key, progress.as_arrays(network, optimizer, finished))
                saved_at = time.monotonic()
        return progress

    def _is_finished(self, progress: Progress) -> bool:
        stalled = self.patience is not None and progress.epochs - progress.best_epoch >= self.patience
        return stalled or progress.epochs >= self.epochs

    def _epoch(self, network: Any, optimizer: Any, pictures: Any, labels: Any, rows: Array, epoch: int) -> float:
        """The mean loss. All that is random follows from the seed and the epoch, so that a resumed fit is the same."""
        rng = np.random.default_rng([self.random_state or 0, epoch])
        order = torch.from_numpy(rows[rng.permutation(len(rows))]).to(self.device)
        torch.manual_seed(int(rng.integers(1 << 62)))
        network.train()

        summed = torch.zeros((), device=self.device)
        for batch in order.split(self.batch_size):
            if len(batch) < 2:  # batch normalisation needs two
                continue
            shown = augmented(pictures[batch], self.augment, rng) if self.augment else pictures[batch]
            optimizer.zero_grad()
            loss = torch.nn.functional.cross_entropy(network(shown, self.bfloat16), labels[batch])
            loss.backward()
            optimizer.step()
            summed.add_(loss.detach(), alpha=len(batch))
        return summed.item() / len(rows)


def _pictures(X: Array, side: int | None) -> Array:
    pictures = map(np.asarray, X[:, 0])
    return np.stack([resize(picture, side, side) if side else picture for picture in pictures])


def _log_scores(network: Any, batches: Any, bfloat16: bool) -> Array:
    network.eval()
    with torch.no_grad():
        logits = [network(batch.to(network.head.weight.device), bfloat16) for batch in batches]
    return torch.cat(logits).double().log_softmax(dim=1).cpu().numpy()
