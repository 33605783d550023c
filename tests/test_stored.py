"""What users stored with an earlier release still opens whole. The files in stored/ are never regenerated."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cervibench.datasets import phantoms
from cervibench.saved.prediction import predict
from cervibench.stages.table import read_values
from cervibench.store import read_arrays

STORED = Path(__file__).with_name("stored") / "format-1"


@pytest.mark.parametrize("name", ["ridgelet", "glcm_svm_contrast", "reference"])
def test_a_saved_model_gives_the_scores_that_it_gave(tmp_path, name):
    phantoms.generate(tmp_path, "colposcopy", 2, 1, seed=9)
    found = predict(STORED / f"{name}.cervibench", [tmp_path / "images"], tmp_path / "out.csv")
    assert found["score_positive"].tolist() == pytest.approx(
        pd.read_csv(STORED / "scores.csv")[name].tolist(), abs=0.02
    )


def test_feature_files_open():
    arrays, table = read_arrays(STORED / "p000_0.npz"), read_values(STORED / "glcm.parquet")
    assert len(arrays) == 8 and table["image"][0] == "p000_0"
    np.testing.assert_array_equal(list(arrays.values()), [table[name][0, 0] for name in arrays])
