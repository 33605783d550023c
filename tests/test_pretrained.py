"""The pretrained ResNet-50, from the model hub."""

import numpy as np
import pytest
import torch
from transformers import AutoModel

from cervibench.models import finetune
from cervibench.models.backbone import IMAGENET_MEAN, IMAGENET_STD, embed
from cervibench.models.finetune import FineTuned
from cervibench.models.weights import weights_folder
from cervibench.store import write_picture
from pictures import blurred_noise
from project import Project

MODEL = "microsoft/resnet-50"
torch.set_num_threads(1)


def test_embeddings_are_the_plain_networks():
    rgb = np.dstack([blurred_noise((64, 64), seed=seed) for seed in range(3)])
    pixels = torch.tensor((rgb / 255 - IMAGENET_MEAN) / IMAGENET_STD).permute(2, 0, 1)[None].float()
    expected = AutoModel.from_pretrained(weights_folder(MODEL)).eval()(pixels).pooler_output.detach().numpy()
    np.testing.assert_allclose(embed(MODEL, "cpu", rgb)["pooler_output"], expected[0], atol=1e-3)


def test_fine_tuning_learns_and_resumes_exactly(tmp_path, monkeypatch):
    y = np.arange(8) % 2
    X = np.array([[str(tmp_path / f"{n}.png")] for n in range(8)], object)
    for n, (path,) in enumerate(X):
        write_picture(path, np.dstack([blurred_noise((48, 48), 1 + 5 * y[n], n)] * 3))

    def fit(checkpoints):
        return FineTuned(MODEL, epochs=3, batch_size=4, random_state=0).fit(X, y, checkpoints)

    whole, save, saved = fit(None), finetune._save, []
    stem = "embedder.embedder.convolution.weight"
    pretrained = AutoModel.from_pretrained(weights_folder(MODEL)).state_dict()[stem].numpy()
    assert 0 < np.abs(whole.weights_[f"backbone.{stem}"] - pretrained).max() < 0.01

    def save_and_stop(path, epochs, *rest):
        save(path, epochs, *rest)
        saved.append(epochs)
        if epochs == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(finetune, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(finetune, "_save", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        fit(tmp_path)
    resumed = fit(tmp_path)
    assert saved == [1, 2, 3]
    np.testing.assert_array_equal(resumed.predict_proba(X), whole.predict_proba(X))


def test_the_finetune_mode_runs_the_whole_study(tmp_path):
    """With a tiny network of ResNet's design, so that 11 inputs and the inner choice take seconds."""
    from transformers import ResNetConfig, ResNetModel

    ResNetModel(ResNetConfig(embedding_size=8, hidden_sizes=[16, 32], depths=[1, 1])).save_pretrained(tmp_path / "tiny")
    schedule = {"mode": "finetune", "epochs": 2, "side": 32, "bfloat16": True}
    project = Project(
        tmp_path, "colposcopy", studies=["superposition"], superposition=schedule, backbones={"resnet50": "tiny"}
    )
    project.run("superposition")
    table = project.table("studies/superposition/mine/table_1.csv")
    assert (
        len(table) == 36
        and table["note"].str.contains("fine-tuned ResNet-50, shortened training (2 of 200", regex=False).all()
    )
    assert table.query("metric == 'accuracy'")["leak_free"].between(0, 1).all()
    assert not list(project.data.rglob("*.checkpoints"))
