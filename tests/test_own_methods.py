"""A user's own methods, with awkward labels, and a report for sharing."""

import json
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest
import yaml
from markdown_it import MarkdownIt
from PIL import Image

from cervibench.datasets.check import NO_PATIENTS
from cervibench.errors import InputError
from cervibench.evaluate.imported import read_imported
from cervibench.saved.archive import read_model
from cervibench.specs import Method
from cervibench.store import read_arrays
from checking import opened
from documents import as_article, compiled, needs_latex, page_of
from project import HOME, Project, cervibench, jobs_run
from test_own_data import iarc_bank

LABELS = {"mild": "<b>x</b>", "moderate": "=1+1", "severe": "$\\frac$"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    example = yaml.safe_load((HOME / "docs/example/my_methods.yaml").read_text())
    project = Project(
        tmp_path_factory.mktemp("own {x} 'é'"), studies=["glcm", "anfis"], anonymous_report=True, **example
    )
    shutil.copy(HOME / "docs/example/my_features.py", project.folder)
    pd.read_csv(project.sheet).drop(columns="patient").replace(LABELS).to_csv(project.sheet, index=False)
    project.settings["datasets"]["mine"]["positive"] = list(LABELS.values())[1:]
    project.run("results/datasets/mine/folds/binary/leak_free.csv")
    folds = pd.read_csv(project.data / "folds/binary/leak_free.csv")
    score = np.where(folds["truth"] == "positive", 0.8, 0.3)
    folds.assign(score_negative=1 - score, score_positive=score)[::-1].to_csv(
        project.folder / "theirs.csv", index=False
    )
    project.settings["methods"]["theirs"] = {"predictions": "theirs.csv", "dataset": "mine", "task": "binary"}
    project.run()
    return project


def test_own_methods_join_the_leaderboard(project):
    board = pd.read_csv(project.data / "comparison/binary_leaderboard.csv").set_index("method")
    assert {"my_forest", "svm_on_quantiles"} <= set(board.index) and board["auc"]["theirs"] == 1
    assert np.load(project.data / "features/quantiles/p000_0.npz")["red"].shape == (7,)


def test_predictions_on_other_folds_are_refused(project, tmp_path):
    theirs = pd.read_csv(project.folder / "theirs.csv")
    theirs.loc[0, "fold"] += 1
    theirs[:-1].to_csv(tmp_path / "wrong.csv", index=False)
    data, folds = opened(project.results, "mine"), read_arrays(project.data / "cache/jobs/folds.npz")["leak_free"]
    method = Method(name="theirs", family="theirs", imported=(("leak_free", str(tmp_path / "wrong.csv")),))
    task = data.summary.task("binary")
    with pytest.raises(InputError, match=r"(?s)1 of the 24 rows are missing.*row 2: .* belongs to fold"):
        read_imported(method, data, task, "leak_free", data.samples_of(task), folds)


def test_labels_stay_text(project):
    page = (project.results / "report/pages/data-mine.html").read_text()
    assert "&lt;b&gt;x&lt;/b&gt;" in page and "<b>x</b>" not in page
    for path in project.results.rglob("*.csv"):
        assert not pd.read_csv(path, dtype=str, header=None).stack().dropna().str.startswith("=").any(), path
    assert "'=1+1" in set(project.table("datasets/mine/samples.csv")["label"])


@needs_latex
def test_labels_stay_text_in_the_manuscript(project, tmp_path):
    tables = [path.read_text() for path in project.results.glob("report/pages/*/*.tex")]
    compiled(tmp_path, as_article(tables))
    compiled(tmp_path, (project.results / "manuscript/tables.tex").read_text())
    page = MarkdownIt("commonmark").render((project.results / "manuscript/methods.md").read_text())
    assert "&lt;b&gt;x&lt;/b&gt;" in page and "$\\frac$" in page and "my_forest" in page


def test_a_users_result_comes_first_and_is_no_stand_in(project):
    page = page_of(project.results / "report/index.html")
    assert page.h2.text == "What is best on unseen patients?" and "Your method “theirs” has AUC 1.000" in page.text
    assert "may not be unseen" in page.text and "stand-in" not in page.text
    assert (
        "on your data" in page.text and not project.table("reproduction.csv")["verdict"].str.contains("stand-in").any()
    )


def test_without_patients_everything_is_marked(project):
    assert project.table("benchmark.csv")["note"].str.contains(NO_PATIENTS).all()
    assert NO_PATIENTS in (project.results / "report/index.html").read_text()
    assert NO_PATIENTS in (project.data / "predictions/binary/leak_free/NOTE.txt").read_text()


def test_an_unsupported_study_is_skipped_with_its_reason(project):
    assert (
        "Skipped on mine: the paper&#39;s method is for colposcopy"
        in (project.results / "report/pages/anfis.html").read_text()
    )
    assert project.table("reproduction.csv").query("study == 'anfis'")["verdict"].str.startswith("skipped").all()


def test_an_anonymous_report_has_no_picture_or_name(project):
    files = [path for path in project.results.glob("report/**/*") if path.is_file()]
    files += project.results.glob("manuscript/*.*")
    assert not [path for path in files if "errors" in path.name or "figures_" in path.name]
    assert not [
        path
        for path in files
        if path.suffix != ".png" and (b"p00" in path.read_bytes() or b"data/samples" in path.read_bytes())
    ]


@pytest.mark.slow
def test_a_model_with_own_code_needs_trust_and_that_code_as_it_was(project, tmp_path):
    project = project.copy(tmp_path)
    model = "results/datasets/mine/models/binary/my_forest.cervibench"
    project.run(model)
    command = (project.folder, "predict", model, "data/images/p003_0.png", "--out", "new.csv")
    assert "--trust" in cervibench(*command, fails=True)

    module = project.folder / "my_features.py"
    module.write_text(module.read_text() + "# a remark changes nothing\n")
    cervibench(*command, "--trust")
    assert pd.read_csv(project.folder / "new.csv")["predicted"].tolist() == ["positive"]

    module.write_text(module.read_text().replace("0.05", "0.06"))
    assert "changed from when it was saved: stage quantiles" in cervibench(*command, "--trust", fails=True)
    assert jobs_run(project.run("features")) == {"stages/mine/quantiles/0", "tables/mine/quantiles"}


def test_a_missing_file_of_predictions_is_not_passed_over(project, tmp_path):
    project = project.copy(tmp_path)
    (project.folder / "theirs.csv").unlink()
    assert "cervibench: theirs.csv: this file of predictions does not exist" in project.run(fails=True)


def test_a_later_or_broken_model_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "later", "w") as archive:
        archive.writestr("model.json", json.dumps({"format_version": 99}))
    (tmp_path / "broken").write_text("x")
    for name, message in (("later", "needs a later release"), ("broken", "cannot be read as a saved model")):
        with pytest.raises(InputError, match=message):
            read_model(tmp_path / name)


@pytest.mark.slow
def test_constant_pictures_give_finite_features(tmp_path):
    project = Project(tmp_path, "colposcopy", studies=["spectra", "ridgelet", "glcm", "anfis"])
    for name, value, size in (("p000_0", 0, (192, 144)), ("p001_0", 255, (4, 3)), ("p002_0", 90, (640, 480))):
        Image.new("L", size, value).save(tmp_path / f"data/images/{name}.png")
    project.sheet.write_text("\n".join(project.sheet.read_text().splitlines()[:9]))
    project.run("features")
    tables = {path.stem: pd.read_parquet(path).set_index("image") for path in project.data.glob("features/*.parquet")}
    assert {"spectra", "glcm", "ridgelet", "anfis"} <= set(tables)
    assert all(len(table) == 8 and np.isfinite(table).all(axis=None) for table in tables.values())
    assert "the class positive has 2 groups, fewer than the 3 folds" in project.run(fails=True)


@pytest.mark.slow
def test_the_iarc_bank_is_two_papers_own_data(tmp_path):
    iarc_bank(tmp_path / "bank")
    short = {"epochs": 20, "learning_rate": 0.01}
    spectra = {"as_published": short, "ablation": short, "draws": 2, "readings": None}
    settings = {"datasets": {"mine": {"iarc": "bank"}}, "spectra": spectra}
    project = Project(tmp_path, studies=["spectra", "ridgelet", "anfis"], **settings)  # anfis, as data without masks
    project.run()
    verdicts = (
        project.table("reproduction.csv")
        .query("study != 'anfis'")
        .set_index(["table", "item", "metric"])
        .sort_index()["verdict"]
    )
    assert verdicts["Table 7", "LBP, statistical", "accuracy"].startswith("reached when scored on its training")
    assert "on unseen patients" in verdicts["Table 4", "per image", "accuracy"]
    assert verdicts["Table 4", "per pixel", "accuracy"] == "not measured" and "stand-in data" not in set(verdicts)
    assert set(pd.read_csv(project.data / "predictions/zone/leak_free/spectra_network_lbp.csv")["truth"]) == {
        "Type 1",
        "Type 2",
        "Type 3",
    }
