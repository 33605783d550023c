"""The public data sets against what is published about them."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from cervibench.datasets.download import fetch_herlev
from cervibench.images import to_gray
from cervibench.preprocess import register
from checking import check


@pytest.mark.filterwarnings("ignore:The xlrd engine")
def test_herlev(shared, tmp_path):
    fetch_herlev(tmp_path / "source", str(shared / "data"), [])
    data = check(tmp_path / "herlev", "herlev", tmp_path / "source", folds=5, longest_side=1024, modality="cytology")
    samples = data.samples.set_index("image")
    assert np.bincount(data.task("grade")["truth"]).tolist() == [74, 70, 98, 182, 146, 197, 150]
    assert (samples["patient"].nunique(), samples["day"].nunique()) == (323, 30)
    assert set(data.plan["tasks"]) == {"binary", "grade", "cis_vs_light", "nucleus"}
    with zipfile.ZipFile(shared / "data/smear2005.zip") as archive:
        published = pd.read_excel(io.BytesIO(archive.read("smear2005/new_database_results.xls")), index_col=0)
    areas = pd.Series({f"{image}.BMP": (data.picture("expert", image) == 255).sum() for image in samples.index})
    ratios = (areas / published["Kerne_A"]).dropna()
    assert len(ratios) > 900 and np.percentile(abs(ratios - 1), 95) < 0.02


def test_annocerv(shared, tmp_path):
    data = check(tmp_path, "annocerv", shared / "data/AnnoCerv", folds=5)
    samples = data.samples
    high, outlined = samples[samples["label"] == "high"], data.task("lesion")
    assert (len(samples), len(high), high["patient"].nunique()) == (297, 120, 37)
    assert (len(outlined), outlined["patient"].nunique(), len(data.task("binary_outlined"))) == (133, 47, 133)
    joined = {frozenset(map(int, cases)) for _, cases in samples.groupby("group")["patient"] if cases.nunique() > 1}
    assert joined == set(map(frozenset, [(1, 23), (16, 26), (21, 28), (55, 87), (98, 100)]))
    grays = [to_gray(data.picture("original", image)) for image in samples.drop_duplicates("group")["image"]]
    assert not any(register(gray, grays[0]).applied for gray in grays[1:])  # glare is no match
    assert data.plan["marks"] == ["reduced copy (576×384)"]
