"""Pretrained networks: ResNet-50 from the model hub, and tiny ones of its design."""

import copy
import os

import cv2
import numpy as np
import pytest
import torch
import yaml
from transformers import AutoModel, ResNetConfig, ResNetModel

from cervibench.backbones.network import FrozenNetwork, load_pretrained
from cervibench.backbones.weights import locate, weights_folder
from cervibench.errors import InputError
from cervibench.models import finetune
from cervibench.models.finetune import FineTuned
from cervibench.saved.archive import read_model
from cervibench.specs import IMAGENET_MEAN, IMAGENET_STD
from cervibench.store import read_picture
from pictures import blurred_noise
from project import HOME, Project, cervibench

PINNED = yaml.safe_load((HOME / "config/config.yaml").read_text())["backbones"]["resnet50"]
GPU = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))
torch.set_num_threads(1)


def save_tiny_resnet(folder, seed=0):
    torch.manual_seed(seed)
    ResNetModel(ResNetConfig(embedding_size=8, hidden_sizes=[16, 32], depths=[1, 1])).save_pretrained(folder)


@pytest.mark.parametrize("device", ["cpu", GPU])
def test_embeddings_are_the_plain_networks(device):
    weights = locate("resnet50", PINNED)
    rgb = np.dstack([blurred_noise((64, 64), seed=seed) for seed in range(3)])
    pixels = torch.tensor((rgb / 255 - IMAGENET_MEAN) / IMAGENET_STD).permute(2, 0, 1)[None].float()
    expected = AutoModel.from_pretrained(weights_folder(weights)).eval()(pixels).pooler_output.detach().numpy()
    np.testing.assert_allclose(FrozenNetwork(weights, device).embed(rgb)["pooler_output"], expected[0], atol=1e-3)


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
def test_fine_tuning_learns_and_resumes_exactly(device, monkeypatch):
    y = np.arange(8) % 2
    X = np.stack([np.dstack([blurred_noise((48, 48), 1 + 5 * y[n], n)] * 3) for n in range(8)])[:, None]
    pretrained = load_pretrained(locate("resnet50", PINNED))

    def fit(checkpoints):
        return FineTuned(epochs=3, batch_size=4, device=device, random_state=0).fit(X, y, pretrained, checkpoints)

    whole, stem = fit(None), "embedder.embedder.convolution.weight"
    assert 0 < np.abs(whole.weights_[f"backbone.{stem}"] - pretrained.state_dict()[stem].numpy()).max() < 0.01

    monkeypatch.setattr(finetune, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    checkpoints = Interrupting()
    with pytest.raises(KeyboardInterrupt):
        fit(checkpoints)
    resumed = fit(checkpoints)
    assert checkpoints.epochs == [1, 2, 3]
    np.testing.assert_array_equal(resumed.predict_proba(X), whole.predict_proba(X))


def fit_tiny(folder, **settings):
    """Ten pictures in batches of 4, 4 and 2."""
    save_tiny_resnet(folder)
    y = np.arange(10) % 2
    X = np.stack([np.dstack([blurred_noise((32, 32), 1 + 5 * y[n], n)] * 3) for n in range(10)])[:, None]
    return X, FineTuned(20, 4, 1e-2, **settings).fit(X, y, AutoModel.from_pretrained(folder))


def test_the_log_shows_the_loss_fall(tmp_path, capsys):
    fit_tiny(tmp_path)
    lines = [line.split(": loss ") for line in capsys.readouterr().out.splitlines()]
    assert (lines[0][0], lines[-1][0]) == ("10 pictures, epoch 1 of 20", "10 pictures, epoch 20 of 20")
    assert float(lines[-1][1]) < float(lines[0][1]) < 1


def test_a_model_from_a_gpu_predicts_without_one(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    X, model = fit_tiny(tmp_path)
    expected = model.predict_proba(X)
    np.testing.assert_array_equal(model.set_params(device="cuda").predict_proba(X), expected)
    with pytest.raises(InputError, match="finds no GPU"):
        fit_tiny(tmp_path, device="cuda")


@pytest.mark.slow
def test_a_further_backbone_is_one_setting_and_its_weights_are_in_every_key(tmp_path):
    """The network stands in a hub cache of the test's own, whose branch then moves to other weights."""
    repository = tmp_path / "hub" / "models--someone--tiny"
    for seed, commit in enumerate(["a" * 40, "b" * 40]):
        save_tiny_resnet(repository / "snapshots" / commit, seed)
        (repository / "snapshots" / commit / "preprocessor_config.json").write_text('{"image_mean": [0.5, 0.5, 0.5]}')
    (repository / "refs").mkdir()
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    project = Project(tmp_path, patients=6, studies=[], backbones={"tiny": "someone/tiny"})
    model = "results/datasets/mine/models/binary/logistic_on_tiny.cervibench"

    def features(commit, *targets):
        (repository / "refs/main").write_text(commit)
        project.run("embeddings", *targets, env=environment)
        return np.load(project.data / "features/tiny/p000_0.npz")["mean"]

    first = features("a" * 40, model)
    pixels = (cv2.resize(read_picture(tmp_path / "data/images/p000_0.png"), (224, 224)) / 255 - 0.5) / IMAGENET_STD
    network = AutoModel.from_pretrained(repository / "snapshots" / ("a" * 40))
    expected = network(torch.tensor(pixels).permute(2, 0, 1)[None].float()).pooler_output.detach().numpy()
    np.testing.assert_allclose(first, expected.ravel(), atol=1e-4)
    assert not np.allclose(features("b" * 40), first)

    predict = ("predict", model, "data/images/p000_0.png", "--out", "scores.csv")
    assert read_model(tmp_path / model).about.weights[0].revision == "a" * 40
    save_tiny_resnet(repository / "snapshots" / ("a" * 40), seed=5)
    assert "trained on other weights" in cervibench(tmp_path, *predict, fails=True, env=environment)


@pytest.mark.slow
def test_the_finetune_mode_runs_the_whole_study(tmp_path):
    """With a tiny network of ResNet's design, so that four inputs and the inner choice take seconds."""
    save_tiny_resnet(tmp_path / "tiny")
    schedule = {"mode": "finetune", "epochs": 2, "side": 32, "bfloat16": True, "mixes": ["MR+OB+OR", "MB+OG+OB"]}
    project = Project(
        tmp_path, "colposcopy", studies=["superposition"], superposition=schedule, backbones={"resnet50": "tiny"}
    )
    project.run("superposition")
    table = project.table("studies/superposition/mine/table_1.csv").query("item in ['MR+OB+OR', 'MB+OG+OB']")
    assert (
        len(table) == 8
        and table["note"].str.contains("fine-tuned ResNet-50, shortened training (2 of 200", regex=False).all()
    )
    assert table.query("metric == 'accuracy'")["leak_free"].between(0, 1).all()
    assert not list(project.data.glob("cache/jobs/checkpoints/*"))
