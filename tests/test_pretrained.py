"""Frozen networks: real ones from the model hub, and tiny ones of other designs."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch
from transformers import AutoModel

from cervibench.backbones import in_openvino
from cervibench.backbones.frozen import FrozenNetwork
from cervibench.backbones.in_torch import InTorch
from cervibench.backbones.weights import fetch, locate, weights_folder, with_own_normalisation
from cervibench.errors import InputError
from cervibench.saved.archive import read_model
from cervibench.specs import IMAGENET_STD
from cervibench.store import read_picture
from networks import GPU, save_tiny
from pictures import blurred_noise
from project import Project, cervibench


def noise(height, width, seed=0):
    return np.dstack([blurred_noise((height, width), seed=3 * seed + channel) for channel in range(3)])


def plain(network, rgb, weights, **options):
    pixels = torch.tensor((rgb / 255 - weights.mean) / weights.std).permute(2, 0, 1)[None].float()
    with torch.no_grad():
        return network.eval()(pixels, output_hidden_states=True, **options)


@pytest.fixture
def in_torch(monkeypatch):
    """Converting takes seconds a network, and changes nothing about its layout."""

    def refuse(*arguments):
        raise in_openvino.NotConvertibleError("not tried")

    monkeypatch.setattr(in_openvino, "_converted", refuse)


@pytest.mark.parametrize("device", ["cpu", GPU])
@pytest.mark.parametrize(
    ("name", "patch", "leading"),
    [
        ("microsoft/resnet-18", 32, 0),
        ("facebook/dinov2-with-registers-small", 14, 5),
        pytest.param("facebook/dinov2-base", 14, 1, marks=pytest.mark.slow),
    ],
)
def test_embeddings_are_the_plain_networks(name, patch, leading, device, capsys):
    weights = with_own_normalisation(fetch(locate("any", name)))
    network, rgb = FrozenNetwork(weights, device, threads=2), noise(2 * patch, 3 * patch)
    found, *_ = network.embed([rgb, noise(2 * patch, 3 * patch, 1), rgb[::-1].copy()], depths=4)
    expected = plain(AutoModel.from_pretrained(weights_folder(weights)), rgb, weights)

    last = expected.last_hidden_state[0]
    grid = last[leading:].reshape(2, 3, -1) if leading else last.permute(1, 2, 0)
    np.testing.assert_allclose(found.layers[-1].grid, grid, atol=1e-3)
    np.testing.assert_allclose(found.pooled, expected.pooler_output.ravel(), atol=1e-3)
    if leading:
        third = expected.hidden_states[3][0, 0]
        normalised = (third - third.mean()) / (third.var(correction=0) + 1e-5).sqrt()
        np.testing.assert_allclose(found.layers[0].token, normalised, atol=1e-3)
    np.testing.assert_array_equal(network.embed([rgb], depths=4)[0].pooled, found.pooled)
    assert network.anatomy.patch == patch and "PyTorch" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("design", "patch", "leading"),
    [
        ("resnet", 8, None),
        ("convnext", 8, None),
        ("vit", 16, 1),
        ("deit", 8, 2),
        ("dinov2_with_registers", 8, 4),
        ("clip_vision_model", 16, 1),
        ("siglip_vision_model", 16, 0),
        ("swin", 8, 0),
    ],
)
def test_each_design_gives_its_own_grid(tmp_path, in_torch, design, patch, leading):
    network, rgb, weights = save_tiny(tmp_path, design), noise(32, 48), locate("any", str(tmp_path))
    options = {} if leading is None or "dinov2" in design else {"interpolate_pos_encoding": True}
    last = plain(network, rgb, weights, **options).last_hidden_state[0]
    expected = last.permute(1, 2, 0) if leading is None else last[leading:].reshape(32 // patch, 48 // patch, -1)

    (found,) = FrozenNetwork(weights, "cpu").embed([rgb], depths=4)
    np.testing.assert_allclose(found.layers[-1].grid, expected, atol=1e-4)
    assert found.layers[-1].has_token == bool(leading) and len(found.layers) == 4


@pytest.mark.parametrize(
    ("design", "message"), [("vit_mae", "shuffles"), ("bert", "does not take pictures"), ("resnet", "lack")]
)
def test_a_network_that_would_give_nonsense_is_refused(tmp_path, in_torch, design, message):
    save_tiny(tmp_path, design)
    if design == "resnet":
        config = tmp_path / "config.json"
        config.write_text(json.dumps(json.loads(config.read_text()) | {"depths": [1, 2]}))
    with pytest.raises(InputError, match=message):
        FrozenNetwork(locate("any", str(tmp_path)), "cpu").embed([noise(32, 32)])


@pytest.mark.parametrize(
    ("stated", "mean", "std"),
    [
        ({"image_mean": 0.5, "image_std": [0.25] * 3}, 0.5, 0.25),
        ({"do_normalize": False}, 0, 1),
        ({"do_rescale": False, "image_mean": 51, "image_std": 102}, 0.2, 0.4),
        ({"rescale_factor": 1 / 127.5, "image_mean": 1, "image_std": 1}, 0.5, 0.5),
    ],
)
def test_a_network_has_its_own_normalisation(tmp_path, stated, mean, std):
    (tmp_path / "preprocessor_config.json").write_text(json.dumps(stated))
    weights = with_own_normalisation(locate("any", str(tmp_path)))
    assert [*weights.mean, *weights.std] == pytest.approx([mean] * 3 + [std] * 3)


def test_batches_and_bfloat16_keep_each_pictures_values(tmp_path):
    save_tiny(tmp_path)
    weights, pictures = locate("any", str(tmp_path)), [noise(32, 32, seed) for seed in range(5)]

    def pooled(weights, batch):
        return np.concatenate([outputs[-1] for outputs in InTorch(weights, 1, "cpu", batch)(pictures)])

    np.testing.assert_allclose(pooled(weights, 3), pooled(weights, 1), atol=1e-5)
    rounded = pooled(replace(weights, precision="bfloat16"), 3)
    assert 0 < np.abs(rounded - pooled(weights, 1)).max() < 0.05 * np.abs(rounded).max()


@pytest.mark.slow
def test_converting_a_network_opens_no_connection_and_leaves_nothing_at_home(tmp_path):
    """The second start finds the converted network, and so does not load PyTorch."""
    save_tiny(tmp_path / "tiny")
    script = """if True:
        import sys
        sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo", "os.fork") and print(event))
        import numpy as np
        from cervibench.backbones.frozen import FrozenNetwork
        from cervibench.backbones.weights import locate
        found = FrozenNetwork(locate("any", "tiny"), "cpu").embed([np.full((16, 16, 3), 9, np.uint8)])
        print(found[0].pooled.sum(), "torch" in sys.modules, sys.modules.get("openvino_telemetry"))
    """
    (tmp_path / "home").mkdir()
    environment = os.environ | {"HOME": str(tmp_path / "home"), "HF_ASSETS_CACHE": str(tmp_path / "assets")}

    def run():
        command = [sys.executable, "-c", script]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout.split()

    value, *rest = run()
    assert rest == ["True", "None"] and run() == [value, "False", "None"]
    assert not list((tmp_path / "home").glob("intel"))


@pytest.mark.slow
def test_a_further_backbone_is_one_setting_and_its_weights_are_in_every_key(tmp_path):
    """The network stands in a hub cache of the test's own, whose branch then moves to other weights."""
    repository = tmp_path / "hub" / "models--someone--tiny"
    for seed, commit in enumerate(["a" * 40, "b" * 40]):
        save_tiny(repository / "snapshots" / commit, seed=seed)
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
    save_tiny(repository / "snapshots" / ("a" * 40), seed=5)
    assert "trained on other weights" in cervibench(tmp_path, *predict, fails=True, env=environment)
