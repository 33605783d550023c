"""`predict` flags pictures that are out of its model's range, and says when a model only returns the prior."""

import json
import shutil
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_sample_images

from cervibench.baselines import controls
from cervibench.datasets import phantoms
from cervibench.datasets.summary import ImageFacts, as_facts
from cervibench.errors import InputError
from cervibench.evaluate.fitting import Fitter
from cervibench.features.appearance import appearance
from cervibench.images import resize
from cervibench.saved import format_1, limit_fitting
from cervibench.saved.archive import read_model, write_model
from cervibench.saved.destination import Destination
from cervibench.saved.limit_fitting import fit_limits
from cervibench.saved.limits import BLURRED, NOT_DESCRIBED, TOO_BRIGHT, TOO_DARK, TOO_FEW, UNLIKE, range_table, reasons
from cervibench.saved.prediction import PRIOR, predict
from cervibench.saved.probes import STATISTICS, verify
from cervibench.saved.training import train
from cervibench.specs import ORIGINAL
from cervibench.stages.runner import Runner
from cervibench.store import write_picture
from cervibench.tables import write_values
from checking import check, opened, own
from project import cervibench

STORED = Path(__file__).with_name("stored") / "format-1"
BLACK = np.zeros((90, 120, 3), np.uint8)


def drawn(draw, patients, seed):
    """Two pictures of each patient."""
    pictures = []
    for patient in range(patients):
        rng = np.random.default_rng([seed, patient])
        severity = rng.uniform()
        for _ in range(2):
            picture = draw(severity, np.random.default_rng([seed, patient, 1]), rng)[0]
            pictures.append(rng.normal(picture, 3).clip(0, 255).astype(np.uint8))
    return pictures


def limits_of(pictures):
    return fit_limits(np.arange(len(pictures)) // 2, lambda position: appearance(pictures[position]), seed=0)


def share(limits, pictures, reason=None):
    found = [reasons(limits, appearance(picture)) for picture in pictures]
    return np.mean([reason in some if reason else bool(some) for some in found])


def scaled(picture, factor):
    return resize(picture, round(picture.shape[1] * factor), round(picture.shape[0] * factor))


def blurred(picture):
    return cv2.GaussianBlur(picture, (0, 0), 0.04 * min(picture.shape[:2]))


@pytest.fixture(scope="module", params=[phantoms.cell, phantoms.cervix])
def dozen(request):
    """The limits of a dozen patients, pictures of 20 others, and some of the other modality."""
    other = phantoms.cervix if request.param is phantoms.cell else phantoms.cell
    return limits_of(drawn(request.param, 12, seed=1)), drawn(request.param, 20, seed=2), drawn(other, 5, seed=3)


@pytest.mark.parametrize(
    "change",
    [
        lambda picture: picture,
        lambda picture: scaled(picture, 0.75),
        lambda picture: scaled(picture, 2),
        lambda picture: cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 75])[1], 1),
    ],
    ids=["as they are", "reduced", "enlarged", "as JPEG"],
)
def test_unseen_patients_are_in_range(dozen, change):
    limits, unseen, _ = dozen
    assert share(limits, map(change, unseen)) <= 0.05


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (blurred, BLURRED),
        (lambda picture: scaled(blurred(picture), 0.5), BLURRED),
        (lambda picture: blurred(scaled(picture, 0.5)), BLURRED),
        (lambda picture: cv2.blur(picture, (1, len(picture) // 7)), BLURRED),
        (lambda picture: picture // 4, TOO_DARK),
        (lambda picture: 255 - (255 - picture) // 4, TOO_BRIGHT),
    ],
    ids=["blur", "blur, then reduction", "reduction, then blur", "motion", "dark", "bright"],
)
def test_a_spoilt_picture_gets_its_reason(dozen, change, reason):
    limits, unseen, _ = dozen
    assert share(limits, map(change, unseen[:20]), reason) >= 0.95


def test_other_things_are_unlike_the_training_pictures(dozen):
    limits, unseen, other_modality = dozen
    colours = [(0, 0, 0), (255, 255, 255), (0, 200, 0), unseen[0].mean(axis=(0, 1))]
    blank = [np.full((*shape, 3), colour, np.uint8) for colour in colours for shape in ((3, 3), (3, 900), (200, 300))]
    assert share(limits, [*other_modality, *load_sample_images().images, *blank], UNLIKE) == 1


def test_blank_training_pictures_do_not_widen_the_limits():
    pictures = drawn(phantoms.cell, 6, seed=1)
    assert limits_of([*pictures, BLACK, BLACK]) == limits_of(pictures)


def test_more_pictures_of_the_same_patients_are_not_taken_for_more_patients():
    described = list(map(appearance, drawn(phantoms.cell, 8, seed=1)[::2]))
    by_patient = fit_limits(np.arange(64) % 8, lambda position: described[position % 8], seed=0)
    by_picture = fit_limits(np.arange(64), lambda position: described[position % 8], seed=0)
    assert by_patient.farthest > by_picture.farthest and by_patient.most_blur > by_picture.most_blur


@pytest.mark.parametrize("count", [1, 2, 8])
def test_too_few_patients_cannot_tell_but_know_a_blank_frame(count):
    pictures = drawn(phantoms.cell, 4, seed=1)[:count]
    table = range_table(limits_of(pictures), map(appearance, [pictures[0], BLACK]))
    assert table["out_of_range"].tolist() == [pd.NA, True] and table["out_of_range_reason"][0] == TOO_FEW


def test_a_large_set_is_sampled():
    described, asked = list(map(appearance, drawn(phantoms.cell, 5, seed=1))), []

    def describe(position):
        asked.append(position)
        return described[position % 10]

    fit_limits(np.arange(100_000) // 4, describe, seed=0)
    assert len(asked) == limit_fitting.MOST_PICTURES and max(asked) > 90_000


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A checked set of a dozen patients with the controls' features. In new/ are an unseen picture and a black one."""
    folder = tmp_path_factory.mktemp("limits")
    phantoms.generate(folder / "data", "colposcopy", 12, 2, seed=1)
    data = check(folder / "results", own("samples", folder / "data/samples.csv", positive=["moderate", "severe"]))
    facts = [as_facts(row) for row in data.samples[[field.name for field in fields(ImageFacts)]].to_dict("records")]
    table = data.folder.file(data.folder.paths.table(controls.STAGE), stage=controls.STAGE.name)
    write_values(table, [Runner(controls.STAGE, data.folder).table_part(facts)])
    write_picture(folder / "new/a.png", drawn(phantoms.cervix, 1, seed=5)[0])
    write_picture(folder / "new/b.png", BLACK)
    return folder


def save(path, data, task, name):
    method = next(method for method in controls.methods(annotated=False) if method.name == name)
    stages = [controls.STAGE] if method.features else []
    write_model(path, train(data, task, method, Fitter(0), stages=stages, weights=[], longest_side=640))
    return path


@pytest.fixture(scope="module")
def majority(folder):
    data = opened(folder / "results", "mine")
    return save(folder / "majority.cervibench", data, data.summary.task("binary"), "control_majority")


def test_the_command_states_the_limits(folder, majority):
    said = cervibench(folder, "predict", majority, "new", "--out", "scores.csv")
    assert "for colposcopy pictures. 1 of 2 picture(s) are out of range" in said and PRIOR in said

    table = pd.read_csv(folder / "scores.csv", keep_default_na=False)
    assert table["out_of_range"].tolist() == [False, True]
    assert table["out_of_range_reason"].tolist() == ["", f"{UNLIKE}; {TOO_DARK}"]
    assert table["note"].str.contains(PRIOR).all()


@pytest.mark.parametrize(("name", "task"), [("control_colour", "binary"), ("control_mean_mask", "lesion")])
def test_a_model_describes_the_rows_of_its_task(folder, tmp_path, name, task):
    data = opened(folder / "results", "mine")
    task = data.summary.task(task)
    data.samples[task.column] = data.samples[task.column].where(data.samples.index >= 6)
    save(tmp_path / "m", data, task, name)

    about = read_model(tmp_path / "m").about
    looks = [appearance(data.picture(ORIGINAL, image)).look for image in data.samples["image"][6:]]
    assert about.limits.patients == 9 and about.limits.look.mean == pytest.approx(np.mean(looks, axis=0))
    assert not about.returns_prior
    table = predict(tmp_path / "m", [folder / "new"], tmp_path / "out.csv")
    assert table["out_of_range"].tolist() == [False, True] and "note" not in table


def test_changed_statistics_end_a_model(majority):
    saved = read_model(majority)
    edited = replace(saved.about, code=replace(saved.about.code, source="other"))
    verify(replace(saved, about=edited), majority)
    with pytest.raises(InputError, match=STATISTICS):
        verify(replace(saved, about=edited, expected={STATISTICS: saved.expected[STATISTICS] * 1.1}), majority)


def test_a_damaged_description_is_refused(majority, tmp_path):
    with zipfile.ZipFile(majority) as whole, zipfile.ZipFile(tmp_path / "m", "w") as damaged:
        stored = json.loads(whole.read("model.json"))
        stored["limits"]["look"]["mean"].pop()
        damaged.writestr("model.json", json.dumps(stored))
    with pytest.raises(InputError, match="not described by"):
        read_model(tmp_path / "m")


def test_a_model_of_format_1_cannot_tell(folder, tmp_path, capsys):
    for _ in range(2):  # it knows this table for its own
        predict(STORED / "glcm_svm_contrast.cervibench", [folder / "new"], tmp_path / "out.csv")
    table = pd.read_csv(tmp_path / "out.csv")
    assert table["out_of_range"].isna().all() and (table["out_of_range_reason"] == NOT_DESCRIBED).all()
    said = capsys.readouterr().out
    assert "colposcopy" in said and NOT_DESCRIBED in said and PRIOR not in said


def test_the_prior_is_known_in_format_1(tmp_path):
    shutil.unpack_archive(STORED / "families.tar.xz", tmp_path)
    assert read_model(tmp_path / "cytology/binary-control_majority.cervibench").about.returns_prior

    reference = read_model(STORED / "reference.cervibench").estimator
    reference.fusion_.weights_[:] = 1
    assert not format_1.returns_prior(reference)
    reference.fusion_.weights_[:] = 0
    assert format_1.returns_prior(reference)


def test_predict_replaces_old_and_new_tables_until_they_are_edited(folder, majority, tmp_path):
    out = tmp_path / "out.csv"
    table = predict(majority, [folder / "new"], out)
    for ours in (table, table.drop(columns=["out_of_range", "out_of_range_reason"])):
        ours.to_csv(out, index=False)
        predict(majority, [folder / "new"], out)
        assert pd.read_csv(out)["out_of_range"].tolist() == [False, True]

    edits = [table.assign(out_of_range_reason="retake"), table.assign(out_of_range="?")]
    for theirs in (*edits, table[["image", "out_of_range", "out_of_range_reason"]]):
        theirs.to_csv(out, index=False)
        with pytest.raises(InputError, match="did not write"):
            Destination(out)
