"""Fine-tuning, on tiny networks."""

import copy
from functools import partial

import numpy as np
import pytest
import skops.io
import torch
from scipy import ndimage
from sklearn.base import BaseEstimator

from cervibench.errors import InputError
from cervibench.models import finetune
from cervibench.models.finetune import FineTuned
from cervibench.models.tuning import augmentation
from cervibench.models.tuning.start import Start
from cervibench.saved.estimators import PICKLE, SKOPS, dumped, unpickled
from networks import GPU, save_tiny
from pictures import blurred_noise
from project import Project

Y, GROUPS = np.arange(40) // 2 % 2, np.arange(40) // 2
X = np.stack([np.dstack([blurred_noise((32, 32), 0.7 + 5 * Y[n], n)] * 3) for n in range(40)])[:, None]
SCHEDULE = {"batch_size": 8, "learning_rate": 3e-3, "side": 32, "augment": "cytology", "random_state": 0}


def own_module():
    nn = torch.nn
    return nn.Sequential(nn.Conv2d(3, 8, 3, 2), nn.BatchNorm2d(8), nn.ReLU(), nn.Dropout(0.1), nn.Conv2d(8, 8, 3, 2))


def start_of(design, folder):
    return Start(own_module, own=True) if design == "own" else Start(partial(copy.deepcopy, save_tiny(folder, design)))


class Interrupting:
    """Checkpoints in memory. The second one ends the fit."""

    def __init__(self):
        self.stored, self.epochs = {}, []

    def load(self, key):
        return self.stored.get(key, {})

    def save(self, key, arrays):
        self.stored[key] = copy.deepcopy(arrays)
        self.epochs.append(int(arrays["epochs"]))
        if self.epochs[-1] == 2:
            raise KeyboardInterrupt


@pytest.mark.parametrize("device", ["cpu", GPU])
@pytest.mark.parametrize(("design", "patience"), [("resnet", None), ("dinov2_with_registers", 2), ("own", 2)])
def test_an_interrupted_fit_ends_with_the_same_weights(tmp_path, monkeypatch, design, patience, device):
    start = start_of(design, tmp_path)

    def fit(checkpoints):
        return FineTuned(4, patience=patience, device=device, **SCHEDULE).fit(X, Y, start, checkpoints, GROUPS)

    whole = fit(None).predict_proba(X)
    monkeypatch.setattr(finetune, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    checkpoints = Interrupting()
    with pytest.raises(KeyboardInterrupt):
        fit(checkpoints)
    np.testing.assert_array_equal(fit(checkpoints).predict_proba(X), whole)
    np.testing.assert_array_equal(fit(checkpoints).predict_proba(X), whole)
    assert checkpoints.epochs in ([1, 2, 3], [1, 2, 3, 4])


def test_it_learns_and_the_log_shows_the_loss_fall(tmp_path, capsys):
    model = FineTuned(15, **SCHEDULE).fit(X[:28], Y[:28], start_of("resnet", tmp_path))
    lines = [line.split(": loss ") for line in capsys.readouterr().out.splitlines()]
    assert (lines[0][0], lines[-1][0]) == ("28 pictures, epoch 1 of 15", "28 pictures, epoch 15 of 15")
    assert float(lines[-1][1]) < float(lines[0][1]) and np.mean(model.predict(X[28:]) == Y[28:]) > 0.9


def test_it_stops_on_whole_groups_that_it_never_trains_on_and_keeps_the_best_epoch(monkeypatch):
    """The labels are the patients' own and say nothing of new ones, so the held-out loss soon rises."""
    labels, trained, losses = np.arange(40) // 4 % 2, set(), []
    epoch, log_scores = FineTuned._epoch, finetune._log_scores

    def watched_epoch(model, network, optimizer, pictures, codes, rows, number):
        trained.update(rows.tolist())
        return epoch(model, network, optimizer, pictures, codes, rows, number)

    def watched_scores(*arguments):
        found = log_scores(*arguments)
        losses.append(-found[np.arange(len(found)), np.delete(labels, list(trained))].mean())
        return found

    with monkeypatch.context() as patched:
        patched.setattr(FineTuned, "_epoch", watched_epoch)
        patched.setattr(finetune, "_log_scores", watched_scores)
        model = FineTuned(100, patience=3, **SCHEDULE).fit(X, labels, Start(own_module, own=True), groups=GROUPS)

    held_out = np.delete(np.arange(40), list(trained))
    assert len(held_out) == 8 and not set(GROUPS[held_out]) & set(GROUPS[list(trained)])
    assert model.best_epoch_ == 1 + np.argmin(losses) == len(losses) - 3
    np.testing.assert_allclose(model.held_out_scores()[1], model.predict_proba(X[held_out]), atol=1e-6)


def test_augmentation_moves_a_photograph_but_keeps_it_upright():
    picture = np.full((1, 64, 64, 3), 50, np.uint8)
    picture[:, 14:18, 30:34] = 200
    shown = augmentation.augmented(torch.tensor(picture).repeat(200, 1, 1, 1), "colposcopy", np.random.default_rng(0))
    rows, columns = np.transpose([ndimage.center_of_mass(one[..., 0] > 100) for one in shown.numpy()])
    assert rows.max() < 24 and columns.std() > 1 and 0 <= shown.min() < shown.max() <= 255


@pytest.mark.parametrize("design", ["resnet", "clip_vision_model"])
def test_a_saved_model_from_a_gpu_predicts_without_one(tmp_path, monkeypatch, design):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    start = start_of(design, tmp_path)._replace(mean=(0.1, 0.2, 0.3))
    model = FineTuned(1, **SCHEDULE).fit(X, Y, start)
    name, content = dumped(model.set_params(device="cuda", bfloat16=True), own=True)
    loaded = skops.io.loads(content, trusted=skops.io.get_untrusted_types(data=content))
    assert name == SKOPS
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    with pytest.raises(InputError, match="finds no GPU"):
        model.fit(X, Y, start)


class HoldsAModule(BaseEstimator):
    pass


def test_an_estimator_that_holds_a_torch_module_can_be_saved():
    estimator = HoldsAModule()
    estimator.network_ = own_module()
    name, content = dumped(estimator, own=True)
    assert name == PICKLE and torch.equal(unpickled(content).network_[0].weight, estimator.network_[0].weight)
    estimator.activation_ = lambda values: values
    with pytest.raises(InputError, match="cannot be saved"):
        dumped(estimator, own=True)


@pytest.mark.parametrize(
    ("module", "message"),
    [
        (list, "must name a torch module"),
        (partial(torch.nn.Linear, 5, 2), "fails on a batch"),
        (partial(torch.nn.Flatten, 0), "must return"),
    ],
)
def test_a_module_that_cannot_be_trained_is_refused(module, message):
    with pytest.raises(InputError, match=message):
        FineTuned(1, **SCHEDULE).fit(X, Y, Start(module, own=True))


@pytest.mark.slow
def test_the_finetune_mode_runs_the_whole_study(tmp_path):
    """With a tiny network of ResNet's design, so that four inputs and the inner choice take seconds."""
    save_tiny(tmp_path / "tiny")
    schedule = {"mode": "finetune", "epochs": 2, "side": 32, "bfloat16": True, "mixes": ["MR+OB+OR", "MB+OG+OB"]}
    project = Project(
        tmp_path, "colposcopy", studies=["superposition"], superposition=schedule, backbones={"resnet50": "tiny"}
    )
    project.run("superposition")
    table = project.table("studies/superposition/mine/table_1.csv").query("item in ['MR+OB+OR', 'MB+OG+OB']")
    assert (
        len(table) == 8
        and table["note"]
        .str.contains("fine-tuned tiny (in place of ResNet-50), shortened training (2 of 200", regex=False)
        .all()
    )
    assert table.query("metric == 'accuracy'")["leak_free"].between(0, 1).all()
    assert not list(project.data.glob("cache/jobs/checkpoints/*"))
