"""What users stored with an earlier release still opens whole. The files in stored/ are never regenerated."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from cervibench.datasets import phantoms
from cervibench.saved.prediction import predict
from cervibench.store import read_arrays
from cervibench.tables import read_values
from project import Project, differences

STORED = Path(__file__).with_name("stored") / "format-1"


@pytest.mark.parametrize("name", ["ridgelet", "glcm_svm_contrast", "reference"])
def test_a_saved_model_gives_the_scores_that_it_gave(tmp_path, name):
    phantoms.generate(tmp_path, "colposcopy", 2, 1, seed=9)
    found = predict(STORED / f"{name}.cervibench", [tmp_path / "images"], tmp_path / "out.csv")
    assert found["score_positive"].tolist() == pytest.approx(
        pd.read_csv(STORED / "scores.csv")[name].tolist(), abs=0.02
    )


def test_feature_files_open():
    arrays, table = read_arrays(STORED / "p000_0.npz"), read_values(STORED / "glcm.parquet")
    assert len(arrays) == 8 and table["image"][0] == "p000_0"
    np.testing.assert_array_equal(list(arrays.values()), [table[name][0, 0] for name in arrays])


@pytest.mark.parametrize("modality", ["colposcopy", "cytology"])
def test_a_model_of_each_family_gives_the_scores_and_masks_that_it_gave(tmp_path, monkeypatch, modality):
    """Commit 79ed03c fitted them on phantoms, and wrote expected.csv with its own `predict`."""
    shutil.unpack_archive(STORED / "families.tar.xz", tmp_path)
    monkeypatch.chdir(tmp_path)
    everything = pd.read_csv("expected.csv").query("modality == @modality")
    assert everything["model"].nunique() >= 20
    for name, expected in everything.groupby("model"):
        model, sheet = Path(modality, f"{name}.cervibench"), Path(modality, "new/samples.csv")
        found = predict(model, [sheet], Path("scores.csv"), trust=name == "binary-mine")
        found = found.reindex(columns=["score_positive", "area"])
        np.testing.assert_allclose(found["score_positive"], expected["score"], atol=2e-3, err_msg=name)
        np.testing.assert_allclose(found["area"], expected["area"], rtol=5e-3, err_msg=name)


@pytest.mark.slow
def test_a_results_folder_of_the_first_release_can_be_run_on(tmp_path):
    project = Project(tmp_path)
    shutil.rmtree(tmp_path / "data")
    shutil.unpack_archive(STORED.with_name("results-0.1.0.tar.xz"), tmp_path)
    project.settings = yaml.safe_load((tmp_path / "c.yaml").read_text())
    project.settings["glcm"]["readings"] = None
    before = {name: project.table(name) for name in ("benchmark.csv", "reproduction.csv")}
    notes = project.data / "comparison/notes.txt"
    notes.write_text("mine")

    project.run()
    for name, table in before.items():
        kept = table.columns.intersection(["dataset", "task", "method", "protocol", "metric", "item", "published"])
        old, new = (set(rows[kept].fillna("").itertuples(index=False)) for rows in (table, project.table(name)))
        assert old <= new
    assert differences(project.results, project.cold("all")) == ["datasets/mine/comparison/notes.txt"]
