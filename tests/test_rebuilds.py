"""What changed is rebuilt, and no more. Each test runs Snakemake on its own copy of a finished run."""

import json
import os
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from project import Project, changed, differences, jobs_run

PER_IMAGE = "[pf][re][ea]*/*/*.[pn][np][gz]"  # preprocessed/STEP/IMAGE.png and features/SET/IMAGE.npz


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("finished"), studies=["glcm", "anfis"])
    project.run("benchmark")
    return project


@pytest.fixture
def project(finished, tmp_path):
    project = finished.copy(tmp_path / "project")
    assert jobs_run(project.run("benchmark")) == {"samples/mine"}  # the pictures are other files now
    return project


def test_nothing_is_done_again_without_snakemakes_records_or_after_a_move(project):
    shutil.rmtree(project.folder / ".snakemake")
    project.results.rename(project.folder / "moved")
    project.settings["results_dir"] = "moved"
    assert "Nothing to be done" in project.run("benchmark")


@pytest.mark.slow
def test_one_core_gives_the_same_files(finished, tmp_path):
    alone = Project(tmp_path, studies=["glcm", "anfis"])
    alone.run("benchmark", cores=1)
    assert not differences(alone.results, finished.results)


@pytest.mark.slow
def test_a_classifiers_setting_recomputes_no_feature(project):
    before = project.table("benchmark.csv")
    project.settings["glcm"]["neighbours"] = 3
    assert jobs_run(project.run("benchmark")) == {"fit/mine/glcm", "score/mine", "benchmark"}
    after = project.table("benchmark.csv")
    moved = set(after["method"][(after["value"] - before["value"]).abs().gt(0) & (after["protocol"] == "leak_free")])
    assert "glcm_knn_all" in moved and "glcm_svm_all" not in moved


@pytest.mark.slow
def test_a_features_module_rebuilds_its_sets_alone(project, tmp_path):
    project.clone_workflow(tmp_path / "clone")
    before = project.times(PER_IMAGE)
    module = project.home / "scripts/cervibench/features/local_maps.py"
    module.write_text(module.read_text().replace('"intensity": gray,', '"intensity": gray // 2,'))
    old = pd.read_parquet(project.data / "features/anfis.parquet")["intensity[0]"]
    expected = {"stages/mine/anfis/0", "tables/mine/anfis", "fit/mine/anfis", "score/mine", "benchmark"}
    assert jobs_run(project.run("benchmark")) == expected
    assert changed(before, project.times(PER_IMAGE)) == {name for name in before if name.startswith("features/anfis/")}
    np.testing.assert_allclose(
        pd.read_parquet(project.data / "features/anfis.parquet")["intensity[0]"], old / 2, atol=0.5
    )


@pytest.mark.slow
def test_another_version_of_a_library_rebuilds_what_it_computes(project, tmp_path):
    (tmp_path / "site/pywavelets-99.dist-info").mkdir(parents=True)
    (tmp_path / "site/pywavelets-99.dist-info/METADATA").write_text("Name: PyWavelets\nVersion: 99\n")
    before = project.times(PER_IMAGE)
    project.run("features", env=os.environ | {"PYTHONPATH": str(tmp_path / "site")})
    steps = {name.split("/")[1] for name in changed(before, project.times(PER_IMAGE))}
    assert steps == {"denoised", "nucleus", "glcm"}


def test_a_changed_label_recomputes_no_feature_and_is_not_forgotten(project):
    project.sheet.write_text(project.sheet.read_text().replace("p000_0.png,mild", "p000_0.png,severe"))
    assert jobs_run(project.run("features")) == {"samples/mine"}
    shutil.rmtree(project.folder / ".snakemake")
    project.run("results/datasets/mine/folds/grade/leak_free.csv")
    assert project.table("datasets/mine/folds/grade/leak_free.csv").set_index("image")["truth"]["p000_0"] == "severe"


@pytest.mark.slow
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


@pytest.mark.slow
def test_images_keep_their_files_when_the_number_of_shards_changes(tmp_path):
    project = Project(tmp_path, patients=73, studies=[])
    whole = project.sheet.read_text()
    fewer = "\n".join(whole.splitlines()[:140])
    times = []
    for sheet, shards in ((fewer, 1), (whole, 2), (fewer, 1)):
        project.sheet.write_text(sheet)
        project.run("features")
        assert len(list(project.data.glob("cache/jobs/shards/controls/*"))) == shards
        times.append(project.times("features/controls/*"))
    assert times[0] == times[2] and times[0].items() < times[1].items()


@pytest.mark.slow
def test_a_removed_study_leaves_nothing_behind_but_its_saved_model(project):
    model = project.data / "models/binary/anfis.cervibench"
    project.run(model.relative_to(project.folder))
    project.settings["studies"] = ["glcm"]
    project.run("benchmark")
    left = [path for path in project.results.rglob("*") if any(word in path.name for word in ("anfis", "registered"))]
    assert model in left and all(path.parent.name == "binary" for path in left)


NAMED = [
    "samples.csv",
    "preprocessed/original/p001_0.png",
    "preprocessed/expert/p001_0.png",
    "preprocessed/nucleus_overlay/p002_0.png",
    "preprocessed/registered.parquet",
    "features/glcm/p001_0.npz",
    "features/glcm.parquet",
    "folds/binary/leak_free.csv",
    "predictions/binary/random_split/glcm_best.csv",
    "predictions/binary/as_published/glcm_best.csv",
    "predictions/binary/leak_free/NOTE.txt",
    "comparison/binary_leaderboard.tex",
]


@pytest.mark.slow
def test_every_documented_file_can_be_asked_for_by_name(tmp_path):
    project = Project(tmp_path, patients=6)
    project.settings["datasets"]["mine"]["note"] = "a pilot"
    files = [f"results/datasets/mine/{name}" for name in NAMED]
    files += ["results/studies/glcm/mine/figure_6.png", "results/report/pages/glcm-mine/table_1.csv"]
    project.run(*files)
    assert "Nothing to be done" in project.run(*files)

    for file, message in (
        ("preprocessed/original/nobody.png", "has no image called nobody"),
        ("folds/binary/by_day.csv", "has no binary/by_day"),
        ("predictions/binary/leak_free/nothing.csv", "has no method nothing"),
    ):
        assert message in project.run(f"results/datasets/mine/{file}", fails=True)

    project.run("results/datasets/mine/inspect/p001_0.png")
    assert_one_writer_each(project.results)


@pytest.mark.slow
def test_a_picture_on_request_is_the_one_that_its_stage_would_keep_and_never_goes_stale(tmp_path):
    project = Project(tmp_path, patients=6)
    overlay = project.data / "preprocessed/nucleus_overlay/p002_0.png"
    project.run("features", overlay.relative_to(tmp_path))
    drawn = overlay.read_bytes()
    project.run("features")
    assert list(overlay.parent.iterdir()) == [overlay]

    project.run("features", "--config", "keep_pictures=true")
    assert overlay.read_bytes() == drawn and len(list(overlay.parent.iterdir())) == 12
    project.run("features", overlay.relative_to(tmp_path))
    assert list(overlay.parent.iterdir()) == [overlay]

    project.settings["glcm"]["radius"] = 4
    project.run("features")
    assert not overlay.exists()


def assert_one_writer_each(results):
    """Every file is on the list of exactly one job."""
    listed = [name for path in results.glob(".cervibench/jobs/**/*.json") for name in _read(path)["declared"]]
    listed += [name for path in results.glob(".cervibench/files/**/*.json") for name in _read(path)["files"]]
    files = {path.relative_to(results).as_posix() for path in results.rglob("*") if path.is_file()}
    assert len(listed) == len(set(listed))
    assert {name for name in files if not name.startswith(".") and "/." not in name} <= set(listed)


def _read(path):
    return json.loads(path.read_bytes())
