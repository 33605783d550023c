"""A mark that gives the label away must light up. One run also fine-tunes, saves and predicts."""

import numpy as np
import pandas as pd
import pytest

from cervibench.backbones.frozen import FrozenNetwork
from cervibench.backbones.weights import read_weights
from cervibench.evaluate.explaining import Explainer
from cervibench.evaluate.fitting import Fitter
from cervibench.evaluate.occlusion import covered, heat_map, read_heat_maps
from cervibench.evaluate.resuming import start_from
from cervibench.store import read_arrays, read_picture, write_picture
from checking import opened
from networks import save_tiny, with_arrow
from project import Project, cervibench
from scrambling import demo_catalogue

MODULE = """
from torch import nn

def small(width):
    return nn.Sequential(nn.Conv2d(3, width, 5, 2), nn.ReLU(), nn.AdaptiveMaxPool2d(1))
"""


@pytest.mark.parametrize("seed", range(5))
def test_the_hottest_cell_is_the_one_that_the_score_reads(seed):
    rng = np.random.default_rng(seed)
    (row, column), shape = rng.integers(8, size=2), rng.integers(120, 300, 2)
    marked = with_arrow(rng.integers(100, 140, (*shape, 3), np.uint8), row, column)

    def score(pictures):
        green = np.array([0.9 * (picture[..., 1] > 250).any() + 0.05 for picture in pictures])
        return np.column_stack([1 - green, green])

    heat = heat_map(marked, score).heat
    assert heat[row, column] == pytest.approx(2 * np.log(19)) == heat.max()
    assert np.count_nonzero(heat) <= 9
    assert 0.04 < np.mean(covered(marked, 3, 3) != marked) <= 0.07


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The phantoms' own signs of disease say nothing here: the label is whether a patient's pictures have an arrow."""
    folder = tmp_path_factory.mktemp("marked")
    save_tiny(folder / "tiny")
    (folder / "mine.py").write_text(MODULE)
    training = {
        "side": 64,
        "epochs": 40,
        "patience": None,
        "batch_size": 5,
        "learning_rate": 0.01,
        "head_learning_rate": 0.01,
    }
    project = Project(
        folder,
        patients=20,
        studies=[],
        evaluation={"folds": 2, "repeats": 1, "inner_folds": 2, "resamples": 100},
        reference={"ablation": False},
        dinov2_input={"cytology": {"columns": 6, "rows": 6}},
        backbones={"tiny": "tiny"},
        methods={
            "tuned": {"finetune": "tiny", "training": training},
            "own": {"finetune": "mine.py:small", "settings": {"width": 8}, "training": training | {"patience": 20}},
        },
        explain={"methods": ["own"]},
    )
    sheet = pd.read_csv(project.sheet)[["image", "patient"]]
    sheet["label"] = np.where(np.arange(len(sheet)) // 2 // 5 % 2, "arrow", "plain")
    project.places, rng = {}, np.random.default_rng(0)
    for image in sheet["image"][sheet["label"] == "arrow"]:
        path, place = folder / "data" / image, tuple(rng.integers(1, 7, 2))
        write_picture(path, with_arrow(read_picture(path), *place))
        project.places[path.stem] = place
    sheet.to_csv(project.sheet, index=False)
    project.settings["datasets"]["mine"]["positive"] = ["arrow"]

    project.image = next(iter(project.places))
    models = [f"results/datasets/mine/models/binary/{name}.cervibench" for name in ("tuned", "own")]
    project.run("all", *models, f"results/datasets/mine/explain/binary/reference/{project.image}.png")
    return project


@pytest.mark.slow
@pytest.mark.parametrize("method", ["reference", "tuned", "own"])
def test_a_planted_mark_lights_up_in_the_fold_that_did_not_train_on_it(project, method, monkeypatch):
    monkeypatch.chdir(project.folder)
    data = opened(project.results, "mine")
    catalogue = demo_catalogue(data, **project.settings)
    declared, weights = catalogue.method(method, "binary"), read_weights(project.results.glob("sources/*.json"))
    explainer = Explainer(
        data=data,
        method=declared,
        stages=catalogue.stages_behind([declared]),
        networks={each.backbone: FrozenNetwork(each, "cpu") for each in weights},
        folds=read_arrays(project.data / "cache/jobs/folds.npz"),
        fitter=Fitter(0, pretrained={each.backbone: start_from(each) for each in weights}),
    )
    maps = explainer.of_images(data.summary.task("binary"), list(project.places)[::5])

    tested = pd.read_csv(project.data / f"predictions/binary/leak_free/{method}.csv", index_col="image")
    for image, (heat, scores) in maps.items():
        assert scores[1] == pytest.approx(tested["score_arrow"][image], abs=1e-3)
        for_arrow = heat if scores.argmax() else -heat
        hottest = np.unravel_index(for_arrow.argmax(), heat.shape)
        assert np.abs(np.subtract(hottest, project.places[image])).max() <= 1, image
    assert len(maps) == 4


@pytest.mark.slow
def test_the_report_has_the_maps_of_the_worst_errors(project):
    maps = read_heat_maps([project.data / "cache/jobs/explain/own.npz"])["binary", "own"]
    tested = pd.read_csv(project.data / "predictions/binary/leak_free/own.csv", index_col="image")
    true_score = tested["score_arrow"].where(tested["truth"] == "arrow", tested["score_plain"])
    assert list(maps) == list(tested["group"][true_score.sort_values(kind="stable").index].drop_duplicates().index[:8])
    assert "binary_heat_own" in (project.results / "report/pages/data-mine.html").read_text()


@pytest.mark.slow
def test_a_fine_tuned_model_predicts_and_a_users_module_needs_trust(project):
    def predict(name, *options, **keywords):
        model = f"results/datasets/mine/models/binary/{name}.cervibench"
        return cervibench(project.folder, "predict", model, "data/images", "--out", "new.csv", *options, **keywords)

    assert "mine.py:small" in predict("own", fails=True)
    for name, options in (("tuned", ()), ("own", ("--trust",))):
        predict(name, *options)
        scores = pd.read_csv(project.folder / "new.csv")
        has_arrow = [path.rpartition("/")[2].removesuffix(".png") in project.places for path in scores["image"]]
        assert np.mean((scores["predicted"] == "arrow") == has_arrow) > 0.9
    assert not list(project.data.glob("cache/jobs/checkpoints/*"))


@pytest.mark.slow
def test_a_requested_map_stays_until_it_is_out_of_date(project, tmp_path):
    project = project.copy(tmp_path)
    figure = project.data / f"explain/binary/reference/{project.image}.png"
    project.run("check")
    assert figure.exists()
    project.run("check", "--config", "seed=1")
    assert not figure.exists()
