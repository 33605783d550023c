"""A test that can fail: with random labels, only a leak can score above chance."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from pictures import blurred_noise
from project import Project


@pytest.mark.slow
def test_random_labels_score_high_only_when_images_are_split_at_random(tmp_path):
    project = Project(
        tmp_path, "colposcopy", studies=["anfis"], evaluation={"folds": 5, "repeats": 2, "resamples": 200}
    )
    rng, lines = np.random.default_rng(0), ["image,label,patient"]
    for patient, label in enumerate(rng.permutation(["mild", "severe"] * 40)):
        scene = blurred_noise((48, 48), rng.uniform(0.5, 4), patient) * rng.uniform(0.4, 1) + rng.uniform(0, 40)
        for number in range(8):
            picture = np.clip(scene + rng.normal(0, 0.5, scene.shape), 0, 255).astype(np.uint8)
            Image.fromarray(picture).save(tmp_path / f"data/{patient}_{number}.png")
            lines.append(f"{patient}_{number}.png,{label},{patient}")
    project.sheet.write_text("\n".join(lines))
    project.settings["datasets"]["mine"]["positive"] = ["severe"]
    project.run("benchmark")
    auc = project.table("benchmark.csv").query("method == 'knn_on_anfis' and metric == 'auc'").set_index("protocol")
    assert auc["value"]["random_split"] > 0.9
    assert 0.33 < auc["value"]["leak_free"] < 0.67  # chance, within 2.5 times its spread over cohorts
    assert auc["ci_low"]["leakage_gap"] > 0.2
    split = pd.read_csv(project.data / "predictions/binary/random_split/knn_on_anfis.csv")
    assert split.groupby("group")["fold"].nunique().min() > 1
