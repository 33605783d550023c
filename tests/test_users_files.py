"""No file of a user's is deleted or overwritten, and no output is taken for an input."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from cervibench.datasets import phantoms
from cervibench.errors import InputError
from cervibench.saved.prediction import predict
from project import Project
from test_stored import STORED

SHEET = "results/datasets/mine/samples.csv"
OUTLINING_MODEL = STORED / "glcm_svm_contrast.cervibench"


def put(path, text="mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize("results", ["results", "."])
def test_results_inside_the_image_folder_are_no_images(tmp_path, results):
    project = Project(tmp_path, patients=6, results_dir=results)
    for number, picture in enumerate(sorted(tmp_path.glob("data/images/*"))):
        picture.rename(put(tmp_path / "ab"[number % 2] / picture.name))
    shutil.rmtree(tmp_path / "data")
    project.settings["datasets"]["mine"] = {"folder": ".", "modality": "cytology"}
    project.run(Path(results, "datasets/mine/samples.csv"))
    assert "Nothing to be done" in project.run(Path(results, "datasets/mine/samples.csv"))
    assert len(project.table("datasets/mine/samples.csv")) == 12


def test_an_output_that_has_become_an_input_is_kept(tmp_path):
    project = Project(tmp_path, patients=6)
    project.run(SHEET)
    edited = put(tmp_path / SHEET, project.sheet.read_text())
    (tmp_path / "link.csv").symlink_to(edited)
    for name in (SHEET, "link.csv"):
        project.settings["datasets"]["mine"]["samples"] = name
        assert "is an input, but stands where an output goes" in project.run("benchmark", fails=True)
    assert edited.read_text() == project.sheet.read_text()


@pytest.mark.parametrize(
    "name", ["benchmark.csv", "logs/benchmark.log", "datasets/mine/folds/binary/leak_free.csv"], ids=str
)
def test_a_strangers_file_at_an_outputs_path_is_named_and_kept(tmp_path, name):
    project = Project(tmp_path, patients=6, studies=[])
    file = put(project.results / name)
    output = project.run("benchmark", fails=True)
    assert "that cervibench did not write" in output and f"results/{name}" in output
    assert file.read_text() == "mine"


@pytest.mark.slow
def test_files_among_the_outputs_outlive_rebuilds_and_removals(tmp_path):
    project = Project(tmp_path, patients=6)
    project.run("glcm")
    names = ["studies/glcm/mine/table_9.csv", "datasets/mine/preprocessed/denoised/sketch.png"]
    files = [put(project.results / name) for name in names]
    project.settings["studies"] = []
    project.run("features")
    assert [list(file.parent.glob("[!.]*")) for file in files] == [[file] for file in files]


@pytest.fixture
def new(tmp_path):
    phantoms.generate(tmp_path / "new", "colposcopy", 3, 1, seed=9)
    return tmp_path / "new"


@pytest.mark.parametrize("out", ["samples.csv", "masks/p000_0.png", "images/p000_0.png"])
def test_predict_overwrites_no_sheet_mask_or_picture(new, out):
    before = (new / out).read_bytes()
    for source in (new, new / "samples.csv"):
        with pytest.raises(InputError, match="would overwrite"):
            predict(OUTLINING_MODEL, [source], new / out)
    assert (new / out).read_bytes() == before


def test_predict_replaces_its_own_table_until_that_is_edited(new):
    table = predict(OUTLINING_MODEL, [new / "images"], new / "scores.csv")
    predict(OUTLINING_MODEL, [new / "images"], new / "scores.csv")
    table.assign(biopsy="CIN2").to_csv(new / "scores.csv", index=False)
    with pytest.raises(InputError, match="did not write"):
        predict(OUTLINING_MODEL, [new / "images"], new / "scores.csv")
    assert "biopsy" in pd.read_csv(new / "scores.csv")


@pytest.mark.parametrize("first_release", [False, True])
def test_predict_scores_no_overlay_and_leaves_no_old_one(new, first_release):
    images, overlays = new / "images", new / "images/scores_overlays"
    predict(OUTLINING_MODEL, [images], images / "scores.csv")
    if first_release:
        (overlays / ".cervibench-overlays.json").unlink()
    put(overlays / "notes.txt")
    (images / "p001_0.png").unlink()
    assert len(predict(OUTLINING_MODEL, [images], images / "scores.csv")) == 2
    assert sorted(path.name for path in overlays.glob("[!.]*")) == ["notes.txt", "p000_0.png", "p002_0.png"]
    assert len(predict(OUTLINING_MODEL, [images], images / "other.csv")) == 2


def test_predict_overwrites_no_picture_in_a_folder_with_its_overlays_name(new):
    file = put(new / "scores_overlays/p000_0.png")
    with pytest.raises(InputError, match="did not write"):
        predict(OUTLINING_MODEL, [new / "images"], new / "scores.csv")
    assert file.read_text() == "mine"
