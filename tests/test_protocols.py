"""Sites, a fixed test set and another data set. Each has a planted shortcut that it alone exposes."""

import docx
import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageOps
from sklearn.metrics import roc_auc_score

from cervibench.datasets import phantoms
from cervibench.errors import InputError
from cervibench.images import to_gray
from cervibench.preprocess import translate
from cervibench.saved.prediction import predict
from checking import opened
from documents import as_article, checked_verdicts, compiled, needs_latex
from pictures import blurred_noise
from project import Project, differences, jobs_run

FURTHER = {"by_site": "home", "holdout": "home", "external_home": "away"}
CLINICS = ["Saint Anne", "Harbour Road"]


def cohort(folder, patients, labels, seed):
    """Texture tells the label everywhere. So, at home alone, does the tint; outside the test set, the column `marker`;
    and between the sites but not within one, the picture's size."""
    rng, at_home, rows = np.random.default_rng(seed), folder.name == "home", []
    folder.mkdir()
    for patient in range(patients):
        site, held_out = patient % 2, at_home and patient >= 100
        ill = int(site != (patient // 2 % 6 == 0))
        tint, marker = ill if at_home else rng.integers(2), rng.integers(2) if held_out else ill
        for view in range(1 + (patient % 10 == 0)):
            gray = blurred_noise((48 + rng.integers(8), 48 + 24 * site), 1 + ill, [seed, patient, view])
            rgb = gray[..., None] * 0.7 + [20 + 30 * tint, 35 - 15 * tint, 30]
            Image.fromarray(rgb.astype(np.uint8)).save(folder / (name := f"{folder.name}{patient}_{view}.png"))
            rows.append(
                {
                    "image": name,
                    "label": labels[ill],
                    "patient": f"{folder.name}{patient}",
                    "Clinic": CLINICS[site],
                    "split": "test" if held_out else "train",
                    "marker": "" if patient % 17 == 0 else f"{marker + rng.normal(0, 0.2):.2f}",
                    "hpv": "rare type" if patient in (2, 3) else ["pos", "neg"][rng.integers(2)],
                }
            )
    pd.DataFrame(rows).to_csv(folder / "s.csv", index=False)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("protocols"), "colposcopy", 6, studies=["anfis"], anonymous_report=True)
    folder = project.folder
    cohort(folder / "home", 160, ["low", "high"], 0)
    cohort(folder / "away", 80, ["benign", "lesion"], 1)
    ImageOps.mirror(Image.open(folder / "home/home7_0.png")).save(folder / "away/away10_0.png")

    common = {"modality": "colposcopy", "clinical": ["marker", "HPV"], "subgroups": ["hpv"]}
    home = {"samples": "home/s.csv", "positive": ["high"], "site": "clinic", "holdout": {}, "note": "a home note"}
    both = {"features": ["anfis", "clinical"], "estimator": "sklearn.svm:LinearSVC", "settings": {"class_weight": {}}}
    project.settings |= {
        "datasets": {"home": common | home, "away": common | {"samples": "away/s.csv", "positive": ["lesion"]}},
        "external": [{"train": "home", "test": "away"}],
        "learning_curve": {"methods": ["logistic_on_anfis"], "shares": [0.05, 1]},
        "methods": {"both": both},
        "manuscript": {"methods": {"both": "Joint model", "control_colour": None}, "names": {"away": "Elsewhere"}},
    }
    project.run("check")
    for protocol, dataset in FURTHER.items():
        folds = project.table(f"datasets/{dataset}/folds/binary/{protocol}.csv")
        healthy, ill = ("low", "high") if dataset == "home" else ("benign", "lesion")
        score = np.where(folds["truth"] == ill, 0.9, 0.2)
        folds.assign(**{f"score_{ill}": score, f"score_{healthy}": 1 - score}).to_csv(folder / f"{protocol}.csv")
        theirs = {"predictions": {}, "dataset": dataset, "task": "binary"}
        project.settings["methods"].setdefault(f"theirs_{dataset}", theirs)["predictions"][protocol] = f"{protocol}.csv"
    project.run()
    return project


def rows(project, protocol, table="benchmark.csv"):
    found = project.table(table)
    dataset = "away" if protocol.endswith("external_home") else "home"
    return found[(found["protocol"] == protocol) & (found["dataset"] == dataset)]


def auc(project, protocol, method):
    return rows(project, protocol).query("metric == 'auc'").set_index("method").loc[method]


def predictions(project, protocol, method):
    return project.table(f"datasets/{FURTHER.get(protocol, 'home')}/predictions/binary/{protocol}/{method}.csv")


@pytest.mark.parametrize(
    ("control", "exposed_by"),
    [("control_size", "by_site"), ("control_clinical", "holdout"), ("control_colour", "external_home")],
)
def test_each_shortcut_is_exposed_by_its_own_protocol_alone(project, control, exposed_by):
    for protocol in ("leak_free", *FURTHER):
        found = auc(project, protocol, control)
        assert found["ci_low"] <= 0.5 <= found["ci_high"] if protocol == exposed_by else found["ci_low"] > 0.6, protocol


@pytest.mark.parametrize("protocol", FURTHER)
def test_a_true_signal_holds_and_every_method_has_every_metric(project, protocol):
    assert auc(project, protocol, "logistic_on_anfis")["value"] > 0.9
    assert auc(project, protocol, f"theirs_{FURTHER[protocol]}")["value"] == 1
    usual, found = (
        set(zip(each["method"], each["metric"]))
        for each in map(rows, [project] * 2, ["leak_free", protocol], strict=True)
    )
    assert usual < found
    gaps = rows(project, f"from_best_{protocol}").set_index("method")
    assert gaps["ci_high"]["control_majority"] < 0 == gaps["value"].max()


def test_the_held_out_patients_are_in_no_other_protocol(project):
    samples = project.table("datasets/home/samples.csv")
    held_out = set(samples["image"][samples["split"] == "test"])
    files = list(project.results.glob("datasets/home/[pf]*/binary/**/*.csv"))
    assert {"as_published", "by_site", "holdout", "random_split"} <= {path.parent.name for path in files}
    for path in files:
        images = set(pd.read_csv(path)["image"])
        assert images == held_out if "holdout" in (path.parent.name, path.stem) else not images & held_out, path
    assert not {template.image for template in opened(project.results, "home").summary.templates} & held_out


def test_each_site_has_its_row(project):
    found = predictions(project, "by_site", "control_clinical").merge(
        project.table("datasets/home/samples.csv"), on="image"
    )
    table = rows(project, "by_site", "subgroups.csv").query("method == 'control_clinical' and column == 'clinic'")
    expected = {site: roc_auc_score(own["truth"] == "high", own["score_high"]) for site, own in found.groupby("clinic")}
    assert dict(table.query("metric == 'auc'")[["subgroup", "value"]].to_numpy()) == pytest.approx(expected)
    assert found.groupby("fold")["clinic"].nunique().tolist() == [1, 1]


def test_subgroups_follow_from_the_predictions_and_are_undefined_where_too_few(project):
    found = predictions(project, "holdout", "both").merge(project.table("datasets/home/samples.csv"), on="image")
    table = rows(project, "holdout", "subgroups.csv").query("method == 'both'").set_index(["subgroup", "metric"])
    for name, own in found.groupby("hpv"):
        assert table["value"][name, "accuracy"] == pytest.approx((own["truth"] == own["predicted"]).mean())
    table = rows(project, "leak_free", "subgroups.csv").query("metric == 'auc'").groupby("subgroup")["ci_low"].count()
    assert table["rare type"] == 0 < table["pos"]


def test_a_picture_in_both_sets_is_left_out_with_its_patient_and_reported(project):
    tested = set(predictions(project, "external_home", "anfis")["image"])
    assert set(project.table("datasets/away/samples.csv")["image"]) - tested == {"away10_0", "away10_1"}
    assert "1 of its pictures also in home" in (project.results / "report/pages/data-away.html").read_text()
    assert rows(project, "external_home")["note"].str.contains("trained on home: a home note").all()


def test_the_other_sets_images_are_registered_to_the_training_sets_reference(project):
    home, away = opened(project.results, "home"), opened(project.results, "away")
    reference = to_gray(home.picture("original", home.summary.templates[0].image))
    expected = translate(to_gray(away.picture("original", "away3_0")), reference).image
    np.testing.assert_array_equal(away.picture("registered-external_home", "away3_0"), expected)


def test_nothing_is_learnt_from_the_test_sets(project, tmp_path):
    """Their labels are flipped and half of their rows dropped, and the other rows' scores and flags stay."""
    project = project.copy(tmp_path)
    before = {protocol: predictions(project, protocol, "both") for protocol in ("holdout", "external_home")}
    for name, flipped in (("home", {"low": "high", "high": "low"}), ("away", {"benign": "lesion", "lesion": "benign"})):
        sheet = pd.read_csv(tmp_path / name / "s.csv")
        tested = (sheet["split"] == "test") | (name == "away")
        sheet.loc[tested, "label"] = sheet["label"].map(flipped)
        sheet[~tested | (sheet.index % 4 < 2)].to_csv(tmp_path / name / "s.csv", index=False)

    project.settings["methods"] = {"both": project.settings["methods"]["both"]}
    project.run(*(f"results/datasets/{FURTHER[name]}/predictions/binary/{name}/both.csv" for name in before))
    for protocol, old in before.items():
        new = predictions(project, protocol, "both").set_index("image").filter(regex="score_|flagged_")
        both = new.index.intersection(old["image"])
        assert len(both) > 25
        pd.testing.assert_frame_equal(new.loc[both], old.set_index("image").loc[both, new.columns])


def test_what_the_image_adds_is_a_paired_difference(project):
    gain = auc(project, "over_clinical_holdout", "both")
    expected = auc(project, "holdout", "both")["value"] - auc(project, "holdout", "control_clinical")["value"]
    assert gain["value"] == pytest.approx(expected) and gain["ci_low"] > 0


def test_the_learning_curve_ends_at_the_benchmarks_figure(project):
    small, whole = project.table("datasets/home/learning_curve.csv").itertuples()
    assert (small.patients, whole.patients) == (4, 67) and small.ci_low <= small.value <= whole.value
    assert whole.value == pytest.approx(auc(project, "leak_free", "logistic_on_anfis")["value"])
    assert "learning_curve.png" in (project.results / "report/pages/data-home.html").read_text()


def test_the_patients_table_counts_patients(project):
    table = project.table("datasets/home/comparison/patients.csv").set_index("characteristic")
    patients = pd.read_csv(project.folder / "home/s.csv").groupby("patient").first()
    assert table.loc["patients", ["all", "class high", "held out"]].tolist() == ["160", "80", "60"]
    assert table["all"]["hpv: pos"].startswith(f"{(patients['hpv'] == 'pos').sum()} (")
    assert float(table["all"]["marker"].split()[0]) == pytest.approx(patients["marker"].median(), abs=1e-3)
    assert table["all"]["hpv: hpv 3"] == "under 5"


def test_an_anonymous_report_names_no_site_patient_or_rare_value(project):
    texts = [path.read_bytes() for path in (project.results / "report").rglob("*.*") if path.suffix != ".png"]
    texts += [path.read_bytes() for path in project.results.glob("manuscript/*.*")]
    for name in (*CLINICS, "rare type", "home7", "away10"):
        assert not any(name.encode() in text for text in texts), name
    index = (project.results / "report/index.html").read_text()
    assert "summary/further.png" in index and "sites kept apart" in index and "trained on home" in index


def test_each_protocols_verdict_follows_from_the_benchmark(project):
    sections = {section for name in ("home", "away") for section, _ in checked_verdicts(project.results, name)}
    assert sections == {"binary", "binary_by_site", "binary_holdout", "binary_external_home"}


def test_the_manuscript_has_the_chosen_methods_and_the_runs_figures(project):
    word = docx.Document(project.results / "manuscript/tables.docx")
    captions = [paragraph.text for paragraph in word.paragraphs if paragraph.text.startswith("Table")]
    tables = [[[cell.text for cell in row.cells] for row in table.rows] for table in word.tables]
    kinds = {caption.split()[2] for caption in captions}
    assert kinds == {"The", "Results", "Further", "External", "Subgroups"}

    number = next(at for at, caption in enumerate(captions) if "External validation on Elsewhere" in caption)
    assert [row[0] for row in tables[number][1:]] == ["Joint model", "Colour control"]
    rows = project.table("benchmark.csv").query("protocol == 'external_home' and method == 'both' and metric == 'auc'")
    value, low, high = (f"{each:.3f}" for each in rows[["value", "ci_low", "ci_high"]].iloc[0])
    assert tables[number][1][1].split() == [value, f"[{low},", f"{high}]"]

    text = (project.results / "manuscript/methods.md").read_text()
    assert f"“Joint model” has AUC {value} (95% interval {low} to {high})" in text
    for fact in (
        "176 images from 160 patients",
        "1 repeat of 3-fold",
        "66 images from 60 patients",
        "Each of 2 sites",
        "of 100 bootstrap",
    ):
        assert fact in text
    assert "both sides' patients" in (project.results / "manuscript/checklist.md").read_text()


@needs_latex
def test_the_tables_of_sites_and_subgroups_fit_their_pages(project, tmp_path):
    compiled(tmp_path, as_article(path.read_text() for path in project.results.glob("report/pages/*/*.tex")))
    compiled(tmp_path, (project.results / "manuscript/tables.tex").read_text())


@pytest.mark.slow
def test_predict_gives_the_figures_of_the_external_test(project, tmp_path, capsys):
    project = project.copy(tmp_path)
    model = project.results / "datasets/home/models/binary/control_clinical.cervibench"
    project.run(model.relative_to(tmp_path))
    sheet, out, metrics = (tmp_path / name for name in ("away/new.csv", "out.csv", "out_metrics.csv"))
    new = pd.read_csv(tmp_path / "away/s.csv").query("patient != 'away10'")
    trained = {"image": "../home/home1_0.png", "label": "lesion", "patient": "seen"}
    pd.concat([new, pd.DataFrame([trained])]).to_csv(sheet, index=False)

    predict(model, [sheet], out, positive=["Lesion"])
    expected = rows(project, "external_home").query("method == 'control_clinical'").set_index("metric")
    found = pd.read_csv(metrics).set_index("metric")
    pd.testing.assert_series_equal(found["value"], expected["value"], atol=1e-6)
    assert found["ci_low"]["auc"] == pytest.approx(expected["ci_low"]["auc"], abs=0.02)
    assert "1 left out, since" in found["note"]["auc"]

    predict(model, [sheet], out)
    assert "knows low, high, but not" in capsys.readouterr().out and not metrics.exists()
    new = new.replace({"benign": "LOW", "lesion": "high"}).rename(columns={"label": "Biopsy"}).assign(diagnosis="low")
    new.to_csv(sheet, index=False)
    predict(model, [sheet], out)
    assert "--label names it" in capsys.readouterr().out and not metrics.exists()
    metrics.write_text("mine")
    with pytest.raises(InputError, match="which `predict` did not write"):
        predict(model, [sheet], out, columns={"label": "Biopsy"})
    metrics.unlink()
    predict(model, [sheet], out, columns={"label": "Biopsy"})
    assert pd.read_csv(metrics).set_index("metric")["value"]["auc"] == pytest.approx(expected["value"]["auc"])
    with pytest.raises(InputError, match="needs a sheet with the columns marker, hpv"):
        predict(model, [tmp_path / "away"], out)


@pytest.mark.slow
def test_an_unused_column_changes_only_the_exported_sheet(project, tmp_path):
    project = project.copy(tmp_path)
    project.run()
    pd.read_csv(tmp_path / "away/s.csv").assign(group="x").to_csv(tmp_path / "away/s.csv", index=False)
    assert jobs_run(project.run()) == {"samples/away"}
    assert set(project.table("datasets/away/samples.csv")["sheet_group"]) == {"x"}


@pytest.mark.slow
def test_what_leaves_the_settings_leaves_nothing_behind(project, tmp_path):
    project = project.copy(tmp_path)
    project.settings |= {"external": [], "methods": {}, "learning_curve": {"methods": []}, "studies": []}
    project.settings["manuscript"] = {"methods": {}, "names": {}}
    for data in project.settings["datasets"].values():
        for setting in ("clinical", "subgroups", "site", "holdout"):
            data.pop(setting, None)
    project.run()
    assert differences(project.results, project.cold("all")) == []


def test_different_modalities_are_refused(project, tmp_path):
    project = project.copy(tmp_path)
    project.settings["datasets"]["away"]["modality"] = "cytology"
    assert "home is colposcopy and away is cytology" in project.run(fails=True)


@pytest.mark.slow
def test_a_patient_in_two_sets_from_one_sheet_is_left_out_however_the_id_is_spelt(tmp_path):
    project = Project(tmp_path, patients=6, studies=[], external=[{"train": "first", "test": "second"}])
    sheet = pd.read_csv(project.sheet).assign(visit=[1, 2] * 6, label=["low"] * 6 + ["high"] * 6)
    sheet.loc[sheet["visit"] == 2, "patient"] = ["p000", "P-001", "new2", "new3", "new4", "new5"]
    sheet.to_csv(project.sheet, index=False)
    common = {"samples": "data/samples.csv", "modality": "cytology"}
    project.settings["datasets"] = {
        "first": common | {"where": {"visit": 1}, "positive": "high"},
        "second": common | {"where": {"visit": 2}},
    }
    assert "2 patient ids are also in first, and are taken for the same people" in project.run("check")
    folds = project.table("datasets/second/folds/grade/external_first.csv")
    assert folds["group"].tolist() == ["new2", "new3", "new4", "new5"]


@pytest.mark.slow
def test_a_small_set_with_other_labels_can_still_be_tested(tmp_path):
    project = Project(tmp_path, studies=[], external=[{"train": "mine", "test": "few"}])
    phantoms.generate(tmp_path / "few", "cytology", 6, 1, seed=5)
    sheet = pd.read_csv(tmp_path / "few/samples.csv")
    sheet.assign(label=["MILD", "MILD", "Severe", "Severe", "polyp", "polyp"]).to_csv(tmp_path / "few/samples.csv")
    project.settings["datasets"]["few"] = {"samples": "few/samples.csv", "modality": "cytology", "positive": "severe"}
    project.run()
    tested = project.table("benchmark.csv").query("dataset == 'few' and metric in ('auc', 'dice')")
    assert set(tested["task"]) == {"binary", "grade", "nucleus"} and tested["value"].notna().all()
    graded = project.table("datasets/few/predictions/grade/external_mine/control_colour.csv")
    assert graded["truth"].tolist() == ["MILD", "MILD", "severe", "severe"] and "score_moderate" in graded
    assert tested.query("protocol == 'external_mine'")["note"].str.contains("6 patient ids are also in mine").all()
    assert "leaves out polyp" in (project.results / "report/pages/data-few.html").read_text()
