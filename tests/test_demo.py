"""The whole workflow from end to end, on a few phantoms."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from cervibench.backbones.anatomy import Anatomy
from cervibench.datasets import phantoms
from cervibench.datasets.generated import SYNTHETIC
from cervibench.loading import load
from cervibench.models.splits import group_folds
from cervibench.saved.archive import read_model
from cervibench.saved.prediction import predict
from cervibench.stages.drawing import Pictures
from cervibench.stages.sample import Outcome, Sample
from cervibench.store import read_picture
from checking import opened
from documents import COMPARISON, as_article, checked_verdicts, compiled, needs_latex, number, page_of
from project import HOME, cervibench
from scrambling import demo_catalogue, first_fold, with_wrong_labels

STUDIES = {"spectra", "ridgelet", "glcm", "anfis", "superposition"}
MODELS = [
    "reference",
    "ridgelet",
    "anfis",
    "glcm_best",
    "knn_on_spectra",
    "spectra_prototype_lbp",
    "superposition_best",
]


def demo(folder, *targets):
    return cervibench(folder, "demo", "--config", "phantoms={patients: 12}", "--cores", "2", *targets)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    demo(folder)
    return folder / "results" / "demo"


def test_a_second_run_does_nothing(results):
    assert "Nothing to be done" in demo(results.parents[1])


def test_every_published_figure_has_a_marked_row(results):
    table, published = pd.read_csv(results / "reproduction.csv"), pd.read_csv(HOME / "config/published.csv")
    assert set(table["study"]) == STUDIES and len(table) == len(published)
    assert table["verdict"].str.contains("stand-in data").all()
    always_defined = table[table["metric"].isin(["accuracy", "sensitivity", "auc", "contrast", "area", "p"])]
    assert always_defined[["as_published", "leak_free"]].notna().all(axis=None)


def test_every_study_has_its_readings_and_a_verdict_on_its_page(results):
    table = pd.read_csv(results / "readings.csv")
    assert table.groupby("study")["reading"].nunique().to_dict() == dict.fromkeys(STUDIES, 3)
    assert (table["low"] <= table["high"]).all() and table.query("metric == 'accuracy'")["chance"].notna().all()
    assert table.query("study == 'superposition'")["note"].str.contains("a substitute").all()
    for study in STUDIES:
        page = (results / f"report/pages/{study}.html").read_text()
        assert re.search("Verdict: (not )?reached on stand-in data", page) and "/readings.png" in page


def test_every_table_says_that_it_is_synthetic(results):
    tables = [*results.glob("studies/*/*/*.*"), *results.glob("datasets/*/comparison/*.*")]
    for path in [results / "reproduction.csv", results / "readings.csv", results / "benchmark.csv", *tables]:
        if path.suffix == ".csv":
            assert pd.read_csv(path)["note"].str.contains(SYNTHETIC).all(), path
        assert path.suffix != ".tex" or SYNTHETIC in path.read_text()


def test_all_methods_share_folds_that_keep_groups_apart(results):
    folders = list(results.glob("datasets/*/predictions/*/leak_free"))
    assert len(folders) == 6
    for folder in folders:
        first, *others = (pd.read_csv(path)[["image", "group", "repeat", "fold"]] for path in folder.glob("*.csv"))
        assert first.groupby(["repeat", "group"])["fold"].nunique().max() == 1
        assert others and all(first.equals(other) for other in others)


def auc_within_folds(rows):
    folds = [fold for _, fold in rows.groupby("fold")]
    areas = [roc_auc_score(fold["truth"], fold["score_positive"]) for fold in folds]
    return np.average(areas, weights=[fold["truth"].value_counts().prod() for fold in folds])


def test_the_benchmark_follows_from_the_predictions(results):
    table = pd.read_csv(results / "benchmark.csv").query(
        "dataset == 'cell_phantoms' and task == 'binary' and protocol == 'leak_free'"
    )
    values = table.set_index(["method", "metric"])["value"]
    for method in ("glcm_svm_all", "anfis", "logistic_on_resnet50", "control_colour"):
        rows = pd.read_csv(results / f"datasets/cell_phantoms/predictions/binary/leak_free/{method}.csv")
        patients = rows.groupby("group").agg({"truth": "first", "fold": "first", "score_positive": "mean"})
        assert values[method, "balanced_accuracy"] == pytest.approx(
            balanced_accuracy_score(rows["truth"], rows["predicted"])
        )
        assert values[method, "auc"] == pytest.approx(auc_within_folds(rows))
        assert values[method, "patient_auc"] == pytest.approx(auc_within_folds(patients))
        flagged = rows.groupby("truth")["flagged_at_95"].mean()
        assert values[method, "sensitivity_at_95"] == pytest.approx(flagged["positive"])
        assert values[method, "specificity_at_95"] == pytest.approx(1 - flagged["negative"])
    assert set(table["method"][table["needs_annotation"]]) == {"control_geometry"}


@pytest.mark.parametrize(("dataset", "kept_apart"), [("cervix_phantoms", "group"), ("cell_phantoms", "day")])
def test_no_method_sees_its_test_folds_labels_or_masks(results, dataset, kept_apart):
    data = opened(results, dataset)
    data.samples["day"] = data.samples["group"].factorize()[0] // 2
    folds = group_folds(data.samples["task_binary"].factorize()[0], data.samples[kept_apart], 3, 0)
    lying, methods = with_wrong_labels(data, folds == 0), demo_catalogue(data).methods
    assert len(methods) > 30
    for method in methods:
        honest = first_fold(data, method, kept_apart, folds, wrong_masks=False)
        np.testing.assert_array_equal(
            first_fold(lying, method, kept_apart, folds, wrong_masks=True), honest, method.name
        )


@pytest.mark.parametrize("dataset", ["cervix_phantoms", "cell_phantoms"])
def test_only_the_stages_that_say_so_use_an_experts_annotation(results, dataset):
    data = opened(results, dataset)
    facts = data.facts(data.samples["image"][data.samples["masked"]].iloc[0])
    drawn = Pictures(data.folder, demo_catalogue(data).stages_in_use(), facts)

    def outcome(stage, facts, expert):
        def picture(step):
            return expert if step == "expert" else drawn(stage.stored(step))

        sample = Sample(facts, picture, lambda: picture("original"), lambda: Anatomy(14, 0))
        found = load(stage.function.name)(sample, **stage.function.keywords)
        return Outcome(pictures=dict(enumerate(found.pictures))) if stage.backbone else found

    for stage in demo_catalogue(data).stages_in_use():
        if stage.annotation == "unused" or stage.unaided:
            honest = outcome(stage, facts, data.picture("expert", facts.image))
            blind = outcome(stage, replace(facts, masked=False, boxes=(), outline=0), None)
            for name in stage.unaided or honest.values:
                np.testing.assert_equal(blind.values[name], honest.values[name], stage.name)
            np.testing.assert_equal(blind.pictures, honest.pictures, stage.name)


@pytest.mark.parametrize("slot", ["resnet50", "dinov2"])
def test_another_network_in_a_slot_goes_by_its_own_name(results, slot):
    methods = demo_catalogue(opened(results, "cervix_phantoms"), backbones={slot: "microsoft/resnet-18"}).methods
    using = [method for method in methods if any(stage.startswith(slot) for stage in method.stages)]
    assert len(using) > 4 and all("microsoft/resnet-18 (in place of" in method.note for method in using)
    assert "logistic_on_resnet-18" in [method.name for method in using]
    assert not [method for method in using if slot in method.name or "frozen ResNet-50" in method.note]


def test_one_image_can_be_inspected(results):
    picture = results / "datasets/cervix_phantoms/inspect/p001_0.png"
    mix = results / "datasets/cervix_phantoms/preprocessed/MR+OB+OR/p001_0.png"
    assert not mix.parent.exists()
    demo(results.parents[1], *(path.relative_to(results.parents[1]) for path in (picture, mix)))
    assert picture.stat().st_size > 100_000 and read_picture(mix).shape == (64, 64, 3)


def test_the_rule_graph_in_the_docs_is_todays(results):
    def edges(dot):
        names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
        return {(names[start], names[end]) for start, end in re.findall(r"(\d+) -> (\d+)", dot)}

    assert edges(demo(results.parents[1], "--rulegraph")) == edges((HOME / "docs/rulegraph.dot").read_text())


def test_the_rule_graph_names_the_papers_steps_before_any_data_is_there(tmp_path):
    graph = cervibench(tmp_path, "run", "--rulegraph")
    assert all(f'"{rule}"' in graph for rule in ("denoise", "ahe", "registration", "ridgelet_transform"))
    assert not (tmp_path / "results").exists()


@pytest.mark.slow
def test_saved_models_agree_with_the_pipeline(results, tmp_path):
    """A model's scores through `predict` equal those of its estimator on the pipeline's own feature files."""
    data, sheet = opened(results, "cervix_phantoms"), results / "sources/cervix_phantoms/samples.csv"
    models = results / "datasets/cervix_phantoms/models"
    paths = [models / f"binary/{name}.cervibench" for name in MODELS]
    segmenter = models / "lesion/control_mean_mask.cervibench"
    demo(results.parents[1], *(path.relative_to(results.parents[1]) for path in [*paths, segmenter]))
    for path in paths:
        saved, table = read_model(path), predict(path, [sheet], tmp_path / f"{path.stem}.csv")
        expected = saved.estimator.predict_proba(
            data.inputs.of(saved.about.method, [Path(name).stem for name in table["image"]])
        )
        assert table["score_positive"].to_numpy() == pytest.approx(expected[:, 1], abs=1e-4), path.stem
        assert table["note"].str.contains(SYNTHETIC).all()
        if path.stem == "anfis":
            assert (table["overlay"].notna() == (table["predicted"] == "positive")).all()
    cervibench(tmp_path, "predict", segmenter, sheet.with_name("images"), "--out", "masks.csv")
    assert (
        len(list(tmp_path.glob("masks_overlays/*.png"))) == 24 and pd.read_csv(tmp_path / "masks.csv")["area"].min() > 0
    )
    new = tmp_path / "new"
    phantoms.generate(new, "colposcopy", 6, 1, seed=7)
    predict(segmenter, [new / "samples.csv"], new / "out.csv")
    dice = pd.read_csv(new / "out_metrics.csv").set_index("metric").loc["dice"]
    assert 0 < dice["ci_low"] < dice["value"] < dice["ci_high"] < 1
    assert "needs an expert's box" in cervibench(
        tmp_path, "predict", paths[-1], sheet.with_name("images"), "--out", "x.csv", fails=True
    )


def test_snakemakes_own_report(results):
    demo(results.parents[1], "--report", "own.html")
    page = (results.parents[1] / "own.html").read_text()
    assert all(f"Study: {study}" in page for study in STUDIES) and "binary_leaderboard.csv" in page


def test_the_workflow_is_lint_free(tmp_path):
    assert "Congratulations" in cervibench(tmp_path, "run", "--lint")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
@pytest.mark.parametrize("width", [1280, 375])
def test_the_report_in_a_browser(results, tmp_path, width):
    report = shutil.copytree(results / "report", tmp_path / "sent")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, problems = browser.new_page(viewport={"width": width, "height": 800}, offline=True), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("requestfailed", lambda request: problems.append(request.url))
        for path in report.rglob("*.html"):
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path.name
            for link in page.evaluate("[...document.links].map(link => link.href.split('#')[0])"):
                assert link.startswith(report.as_uri()) and Path(link.removeprefix("file://")).exists(), link
        page.goto((report / "pages/data-cell_phantoms.html").as_uri())
        table = page.locator("table.sortable").first
        assert 8 <= table.locator("tbody tr:visible").count() <= 12
        for descending in (True, False):
            table.get_by_role("button", name="Minus the best control").click()
            cells = table.locator("tbody tr:visible td:nth-child(4)").all_inner_texts()
            values = [number(text.split()[0]) for text in cells]
            assert len(values) > 30 and min(values) < 0 < max(values) and values == sorted(values, reverse=descending)
        table.evaluate("table => table.parentElement.scrollLeft = 2000")
        assert 0 <= table.locator("tbody td").first.bounding_box()["x"] < 20
    assert not problems


@pytest.mark.parametrize("dataset", ["cervix_phantoms", "cell_phantoms"])
def test_each_verdict_follows_from_the_benchmark_and_stands_on_the_first_page(results, dataset):
    assert len(checked_verdicts(results, dataset)) == 6
    first, own = (page_of(results / "report" / name).text for name in ("index.html", f"pages/data-{dataset}.html"))
    assert set(COMPARISON.findall(own)) <= set(COMPARISON.findall(first))


def test_the_first_page_answers_without_code_names(results):
    page = page_of(results / "report/index.html")
    assert len(page("figure")) == 5 and not page("table") and "Amole and Osalusi (2018)" in page.text
    assert not re.search(r"\w_\w|\b(glcm|anfis|superposition|binary\b(?! pattern))", page.text)
    explained = [term.text for term in page("dt")]
    assert set(re.findall("“([^”]+)”", page.text)) <= set(explained)


def test_no_page_has_a_raw_value(results):
    for path in (results / "report").rglob("*.html"):
        page = page_of(path)
        assert not re.findall(r"\b(?:inf|nan|None(?! of))\b|\{'|p = 0\.000\b", page.get_text(" ")), path.name
        assert not [cell.text for cell in page.select("td.number") if "e-" in cell.text], path.name
    assert re.search(r"Written on 20\d\d-\d\d-\d\d", page_of(results / "report/pages/provenance.html").text)


def test_a_visiting_method_is_marked_and_a_twin_is_named(results):
    board = pd.read_csv(results / "datasets/cell_phantoms/comparison/binary_leaderboard.csv", index_col="method")
    visiting = board.index[board["note"].str.contains("made for colposcopy")]
    assert {name.split("_")[0] for name in visiting} == STUDIES - {"glcm"}
    assert board["same_as"]["knn_on_glcm"] == "glcm_knn_all"


@needs_latex
def test_every_table_fits_its_page(results, tmp_path):
    tables = [*results.glob("studies/*/*/*.tex"), *results.glob("datasets/*/comparison/*.tex")]
    assert len(tables) > 60
    compiled(tmp_path, as_article(path.read_text() for path in tables))
    compiled(tmp_path, (results / "manuscript/tables.tex").read_text())


def test_the_manuscript_is_marked_and_of_a_journals_size(results):
    folder = results / "manuscript"
    word = docx.Document(folder / "tables.docx")
    assert len(word.tables) == 8 == sum(SYNTHETIC in paragraph.text for paragraph in word.paragraphs)
    captions = (folder / "captions.md").read_text()
    pictures = list(folder.glob("figures/*.png"))
    assert len(pictures) == 14 == captions.count(SYNTHETIC)
    for path in pictures:
        with Image.open(path) as picture:
            assert picture.info["dpi"][0] == pytest.approx(300, abs=0.1) and picture.width == 1003
        assert path.stem in captions and path.with_suffix(".pdf").exists()
    assert len(re.findall(r"^\| \d+[a-g]? ", (folder / "checklist.md").read_text(), re.MULTILINE)) == 52
