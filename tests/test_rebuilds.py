"""Only what changed is rebuilt. Each test runs Snakemake."""

import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from project import HOME, Project, changed, jobs_run

PER_IMAGE = "[pf][re][ea]*/*/*.[pn][np][gz]"  # preprocessed/STEP/IMAGE.png and features/SET/IMAGE.npz


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A finished run, from a copy of the workflow that the tests may edit."""
    project = Project(tmp_path_factory.mktemp("rebuilds"), studies=["glcm", "anfis"])
    project.home = tmp_path_factory.mktemp("clone")
    for name in ("rules", "scripts", "config", "envs", "profiles"):
        shutil.copytree(HOME / name, project.home / name)
    shutil.copy(HOME / "Snakefile", project.home)
    project.run("benchmark")
    return project


def test_a_second_run_does_nothing(project):
    assert "Nothing to be done" in project.run("benchmark")


def test_a_touched_image_rebuilds_nothing_but_the_check(project):
    (project.folder / "data/images/p003_0.png").touch()
    assert jobs_run(project.run("benchmark")) == {"samples/mine"}
    assert (project.data / "cache/jobs/folds.npz").exists()


def test_one_core_gives_the_same_tables(project):
    project.run("benchmark", "--config", "results_dir=alone", cores=1)
    for path in [project.results / "benchmark.csv", *project.data.glob("predictions/*/*/*.csv")]:
        assert path.read_bytes() == (project.folder / "alone" / path.relative_to(project.results)).read_bytes()


def test_a_classifiers_setting_recomputes_no_feature(project):
    before = project.table("benchmark.csv")
    project.settings["glcm"] = {"draws": 3, "neighbours": 3}
    assert jobs_run(project.run("benchmark")) == {"fit/mine/glcm", "score/mine", "benchmark"}
    after = project.table("benchmark.csv")
    moved = set(after["method"][(after["value"] - before["value"]).abs().gt(0) & (after["protocol"] == "leak_free")])
    assert "glcm_knn_all" in moved and "glcm_svm_all" not in moved


def test_a_features_module_rebuilds_its_sets_alone(project):
    before = project.times(PER_IMAGE)
    module = project.home / "scripts/cervibench/features/local_maps.py"
    module.write_text(module.read_text().replace('"intensity": gray,', '"intensity": gray // 2,'))
    old = pd.read_parquet(project.data / "features/anfis.parquet")["intensity[0]"]
    expected = {"stages/mine/anfis/0-of-1", "tables/mine/features/anfis", "fit/mine/anfis", "score/mine", "benchmark"}
    assert jobs_run(project.run("benchmark")) == expected
    assert changed(before, project.times(PER_IMAGE)) == {name for name in before if name.startswith("features/anfis/")}
    np.testing.assert_allclose(
        pd.read_parquet(project.data / "features/anfis.parquet")["intensity[0]"], old / 2, atol=0.5
    )


def test_a_changed_label_recomputes_no_feature(project):
    project.sheet.write_text(project.sheet.read_text().replace("p000_0.png,mild", "p000_0.png,severe"))
    assert jobs_run(project.run("features")) == {"samples/mine"}


def test_an_image_added_changed_and_removed(project):
    sheet, extra = project.sheet.read_text(), project.folder / "data/images/extra.png"
    project.sheet.write_text(sheet + "\nimages/extra.png,mild,p001,")
    for seed in (0, 1):
        before = project.times(PER_IMAGE)
        Image.fromarray(np.random.default_rng(seed).integers(0, 256, (60, 70, 3), np.uint8)).save(extra)
        project.run("features")
        touched = changed(before, project.times(PER_IMAGE))
        assert {"preprocessed/denoised/extra.png", "features/glcm/extra.npz", "features/anfis/extra.npz"} <= touched
        assert all("/extra." in name for name in touched)
        row = pd.read_parquet(project.data / "features/glcm.parquet").set_index("image").loc["extra"]
        assert row["contrast"] == np.load(project.data / "features/glcm/extra.npz")["contrast"]
    project.sheet.write_text(sheet)
    project.run("features")
    assert not list(project.results.rglob("*extra*"))
    assert "extra" not in set(pd.read_parquet(project.data / "features/glcm.parquet")["image"])


def test_a_file_can_be_asked_for_by_name(project):
    files = [project.data / "features/glcm/p001_0.npz", project.data / "preprocessed/denoised/p002_0.png"]
    contents = [file.read_bytes() for file in files]
    for file in files:
        file.unlink()
    project.run(*(file.relative_to(project.folder) for file in files))
    assert [file.read_bytes() for file in files] == contents
