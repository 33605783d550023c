"""After any sequence of edits, kills and moves, a run leaves what a cold run leaves.

For a longer search: HISTORIES=20 pytest tests/test_random_histories.py
"""

import os
import random
import shutil
import time

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from project import Project, differences

FEATURE = "from helper import SCALE\n\ndef mean(rgb):\n    return rgb.mean(axis=(0, 1)) ** SCALE\n"
ROUNDS = 3


def relabel(project, rng):
    rows = pd.read_csv(project.sheet)
    patients = rows["patient"].unique().tolist()
    labels = rows.groupby("patient")["label"].first().tolist()
    rng.shuffle(patients)
    rows.assign(label=rows["patient"].map(dict(zip(patients, labels)))).to_csv(project.sheet, index=False)


def drop_an_image(project, rng):
    rows = pd.read_csv(project.sheet)
    rows.drop(rng.choice(rows.index[rows.duplicated("patient")].tolist())).to_csv(project.sheet, index=False)


def retouch_a_picture_or_mask(project, rng):
    """It keeps its modification time, as a file restored from a backup may."""
    path = project.folder / "data" / rng.choice(pd.read_csv(project.sheet)[rng.choice(["image", "mask"])].tolist())
    status = path.stat()
    Image.fromarray(np.roll(np.array(Image.open(path)), 9, axis=0)).save(path)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def change_a_setting(project, rng):
    seed, stage, fit = {"seed": rng.randrange(99)}, {"anfis": {"radius": 3}}, {"anfis": {"rules": 1}}
    project.settings |= rng.choice([seed, stage, fit, {"longest_side": {"cytology": 64}}])


def change_the_studies(project, rng):
    project.settings["studies"] = rng.choice([s for s in ([], ["anfis"], ["glcm"]) if s != project.settings["studies"]])


def toggle_a_method(project, rng):
    method = {"mine": {"features": ["own"], "estimator": "sklearn.naive_bayes:GaussianNB"}}
    project.settings["methods"] = {} if project.settings.get("methods") else method


def edit_imported_code(project, rng):
    (project.folder / "helper.py").write_text(f"SCALE = {rng.uniform(2, 9):.3f}\n")


def kill(project, rng):
    deadline = time.monotonic() + rng.uniform(2, 9)
    project.kill("benchmark", when=lambda: time.monotonic() > deadline)


def run_a_part(project, rng):
    project.run(rng.choice(["features", f"{project.settings['results_dir']}/datasets/mine/samples.csv"]))


def forget_snakemakes_records(project, rng):
    shutil.rmtree(project.folder / ".snakemake", ignore_errors=True)


def move_the_results(project, rng):
    """By a copy that gives every file a new time, or by a new name."""
    old = project.results
    project.settings["results_dir"] += "_"
    if rng.random() < 0.5:
        shutil.copytree(old, project.results, copy_function=shutil.copyfile)
    else:
        old.rename(project.results)


def damage_or_delete(project, rng):
    for path in rng.sample(sorted(path for path in project.data.rglob("*") if path.is_file()), 2):
        if rng.random() < 0.5:
            path.unlink()
        else:
            path.write_bytes(path.read_bytes()[:-9])


ACTIONS = [
    relabel,
    drop_an_image,
    retouch_a_picture_or_mask,
    change_a_setting,
    change_the_studies,
    toggle_a_method,
    edit_imported_code,
    kill,
    run_a_part,
    forget_snakemakes_records,
    move_the_results,
    damage_or_delete,
]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORIES", "1"))))
def test_a_run_equals_a_cold_run(tmp_path, seed):
    rng = random.Random(seed)
    own = {"own": {"function": "own.py:mean"}}
    project = Project(tmp_path, patients=8, studies=["anfis"], features=own, results_dir="results")
    (tmp_path / "own.py").write_text(FEATURE)
    edit_imported_code(project, rng)
    project.run("benchmark")

    history = rng.sample(ACTIONS, len(ACTIONS))
    for start in range(ROUNDS):
        actions = history[start::ROUNDS]
        for action in actions:
            action(project, rng)
        project.run("benchmark")
        assert not differences(project.results, project.cold("benchmark")), [action.__name__ for action in actions]
