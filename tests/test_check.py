"""`cervibench init --from` and `cervibench check`, as a new user meets them."""

import json

import numpy as np
import pandas as pd
import pytest
import yaml
from PIL import Image, ImageOps

from cervibench.datasets import phantoms
from cervibench.segment.regions import EXPERT_COLOUR
from cervibench.workflow.starter import settings_for
from checking import own
from pictures import save_picture
from project import cervibench


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("check")
    phantoms.generate(folder / "data", "colposcopy", 12, 2, seed=1)
    sheet = pd.read_csv(folder / "data/samples.csv")[["image", "label", "patient", "mask"]]
    sheet["label"] = np.where(np.arange(24) < 10, "HSIL", "Normal")
    ImageOps.mirror(Image.open(folder / "data" / sheet["image"][0])).save(folder / "data" / sheet["image"][23])
    sheet.set_axis(["File name", "Diagnosis", "case_id", "mask_path"], axis=1).assign(Remark="x").to_csv(
        folder / "data/export.csv", sep=";", index=False
    )
    for number in range(15):
        save_picture(folder / f"data/images/stray{number:02}.png", number)
    cervibench(folder, "init", "--from", "data/export.csv")
    return folder, cervibench(folder, "check", "--configfile", "cervibench.yaml")


def test_the_check_says_what_it_understood(checked):
    lines = [" ".join(line.split()) for line in checked[1].splitlines()]
    for expected in (
        "Data set mine (colposcopy): 24 images, 12 patients, 11 groups",
        "binary HSIL 10 5 5",
        "Labels that count as negative: Normal",
        "Columns unused: remark",
        "Files left out, not in the sheet: 15",
        "- and 5 more, in results/datasets/mine/check.txt",
        "- p000_0 and p011_1, labelled HSIL and Normal",
        "Contact sheet: results/datasets/mine/contact_sheet.png",
    ):
        assert expected in lines
    assert "case_id (as patient)" in checked[1]
    assert "stray14.png" in (checked[0] / "results/datasets/mine/check.txt").read_text()


def test_the_check_fits_nothing_and_draws_the_masks(checked):
    data = checked[0] / "results/datasets/mine"
    assert not (data / "predictions").exists() and not (data / "features").exists()
    sheet = np.asarray(Image.open(data / "contact_sheet.png").convert("RGB")).astype(int)
    assert (np.abs(sheet - EXPERT_COLOUR).sum(axis=2) < 60).sum() > 500


def test_every_run_prints_the_summary_once(checked):
    for _ in range(2):
        output = cervibench(checked[0], "run", "check", "--configfile", "cervibench.yaml", "--cores", "1")
        assert output.count("Labels that count as negative: Normal") == 1


def test_init_overwrites_nothing(checked):
    assert "exists already" in cervibench(checked[0], "init", "--from", "data/export.csv", fails=True)


@pytest.mark.parametrize(
    "name",
    [
        "{label}/p{patient}_{view}.png",
        "train/{label}/case {patient}/{view}.png",
        "{label}/p{patient}/visit {view}/x.png",
    ],
)
def test_settings_for_folders(tmp_path, name):
    rng = np.random.default_rng(0)
    for patient in range(6):
        for view in "ab":
            path = tmp_path / name.format(label=("benign", "CIN2")[patient % 2], patient=patient, view=view)
            path.parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(phantoms.cell(0.5, rng, rng)[0].clip(0, 255).astype(np.uint8)).save(path)
    mine = yaml.safe_load(settings_for(tmp_path))["datasets"]["mine"]
    assert (mine["modality"], mine["positive"], mine["negative"]) == ("cytology", ["CIN2"], ["benign"])
    assert len({entry.patient for entry in own("folder", mine.pop("folder"), **mine).listing().entries}) == 6


@pytest.mark.parametrize("labels", ["ABC", "12"])
def test_labels_that_say_nothing_are_left_for_the_user_to_sort(tmp_path, labels):
    for label in labels:
        save_picture(tmp_path / label / "a.png", 0)
    text = settings_for(tmp_path)
    assert "positive" not in yaml.safe_load(text)["datasets"]["mine"] and json.dumps(list(labels)) in text
