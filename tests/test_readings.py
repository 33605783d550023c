"""A paper's readings, and the verdict that follows from them."""

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from cervibench.studies.declaration import CLOSEST, KeyFigure
from cervibench.studies.published_run import MEASURED_COLUMNS
from cervibench.studies.readings import UNSEEN, beside_published, verdict
from project import HOME, Project, jobs_run

PUBLISHED = pd.DataFrame({"item": ["it"], "metric": ["accuracy"], "published": [0.9]})


def measured(low, high, majority=0.5, on_training=False):
    rows = [("accuracy", (low + high) / 2, low, high), ("majority", majority, majority, majority)]
    return pd.DataFrame([("it", *row, 9, on_training, "") for row in rows], columns=MEASURED_COLUMNS)


@pytest.mark.parametrize(
    ("closest", "other", "unseen", "own_data", "sentence"),
    [
        ((0.5, 0.7), (0.6, 0.89), None, True, "not reached under any of 2 readings"),
        ((0.85, 0.95), (0.5, 0.7), (0.6, 0.7), True, "reached; above chance on unseen patients"),
        ((0.9, 0.92, 0.917), (0.5, 0.7), None, True, "reached only at the majority rate"),
        ((0.93, 0.97, 0.917), (0.5, 0.7), None, True, "reached only at the majority rate"),
        ((0.9, 0.92, 0.917), (0.8, 0.9), None, True, "reached, though not by the reading closest to the text"),
        (
            (0.9, 1, 0.5, True),
            (0.4, 0.6),
            (0.45, 0.6),
            False,
            "reached on stand-in data when scored on its training images; at chance on unseen patients",
        ),
        (
            (0.9, 1, 0.5, True),
            (0.8, 0.95),
            (0.3, 0.4),
            False,
            "reached on stand-in data; below the majority rate on unseen patients",
        ),
        (
            (0.5, 0.7),
            (0.5, 0.7),
            (0.8, 0.99),
            True,
            "not reached under any of 2 readings; above chance on unseen patients",
        ),
    ],
)
def test_the_verdict_follows_from_the_table(closest, other, unseen, own_data, sentence):
    origin = "the paper" if own_data else "a stand-in"
    tables = {CLOSEST: measured(*closest), "other": measured(*other)} | ({UNSEEN: measured(*unseen)} if unseen else {})
    assert verdict(beside_published(tables, PUBLISHED, [KeyFigure("it", "accuracy")]), origin) == sentence


@pytest.mark.slow
def test_a_users_reading_shares_stages_and_equals_a_run_with_its_settings(tmp_path):
    project = Project(tmp_path, glcm={"draws": 4, "class_ratio": [3, 1], "readings": None})
    project.run("results/readings.csv")
    changes = {"otsu_classes": 2, "class_ratio": [1, 1]}
    shipped = yaml.safe_load((HOME / "config/config.yaml").read_text())["glcm"]["readings"]
    own = {"mine": {"settings": changes}, "same_stages": {"settings": changes | {"C": 9}}}
    project.settings["glcm"]["readings"] = dict.fromkeys(shipped) | own
    ran = jobs_run(project.run("results/readings.csv"))
    assert {job for job in ran if job.startswith(("stages", "fit", "as_published"))} == {
        "stages/mine/nucleus-mine/0",
        "stages/mine/glcm-mine/0",
    }

    table = project.table("readings.csv").set_index(["reading", "item", "metric"]).sort_index()
    draws = project.table("datasets/mine/predictions/binary/as_published/glcm_svm_cluster_shade.csv").groupby("repeat")
    for metric, score in (("accuracy", accuracy_score), ("balanced_accuracy", balanced_accuracy_score)):
        values = [score(draw["truth"], draw["predicted"]) for _, draw in draws]
        found = table.loc[CLOSEST, "SVM, cluster shade", metric][["value", "low", "high"]]
        assert found.tolist() == pytest.approx([np.mean(values), *np.percentile(values, [2.5, 97.5])])
    assert table["chance"][:, "SVM, cluster shade", "accuracy"][[CLOSEST, "mine"]].tolist() == [0.75, 0.5]

    project.settings["glcm"] |= changes | {"readings": None}
    project.run("results/readings.csv")
    as_settings = project.table("readings.csv").set_index(["reading", "item", "metric"]).sort_index()
    pd.testing.assert_frame_equal(as_settings.loc[CLOSEST], table.loc["mine"])
    assert not [path for path in project.results.rglob("*") if "-mine" in path.name or "same_stages" in path.name]


def test_a_wrong_setting_in_a_reading_is_named(tmp_path):
    project = Project(tmp_path, patients=6, glcm={"readings": {"mine": {"settings": {"gama": 1}}}})
    assert "unknown setting glcm.readings.mine.settings.gama; did you mean gamma?" in project.run(fails=True)
