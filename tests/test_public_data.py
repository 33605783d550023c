"""The public data sets against what is published about them."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
import yaml

from cervibench.datasets.builtin.annocerv import AnnoCerv
from cervibench.datasets.builtin.herlev import Herlev
from cervibench.datasets.registry import source_of
from cervibench.images import to_gray
from cervibench.paths import Paths
from cervibench.preprocess import register
from cervibench.workflow.configuration import datasets_in_use, read_settings
from checking import check, fetched, samples_of
from project import HOME


@pytest.mark.filterwarnings("ignore:The xlrd engine")
def test_herlev(shared, tmp_path):
    archive = str(shared / "data/smear2005.zip")
    source = fetched(Herlev(modality="cytology", location=str(tmp_path / "source"), local_archives=(archive,)))
    data = check(tmp_path / "out", source, folds=5, longest_side=1024)
    samples = data.samples.set_index("image")
    assert np.bincount(samples_of(data, "grade")["truth"]).tolist() == [74, 70, 98, 182, 146, 197, 150]
    assert (samples["patient"].nunique(), samples["day"].nunique()) == (323, 30)
    assert {task.name for task in data.summary.tasks} == {"binary", "grade", "cis_vs_light", "nucleus"}
    with zipfile.ZipFile(shared / "data/smear2005.zip") as archive:
        published = pd.read_excel(io.BytesIO(archive.read("smear2005/new_database_results.xls")), index_col=0)
    areas = pd.Series({f"{image}.BMP": (data.picture("expert", image) == 255).sum() for image in samples.index})
    ratios = (areas / published["Kerne_A"]).dropna()
    assert len(ratios) > 900 and np.percentile(abs(ratios - 1), 95) < 0.02


def test_annocerv(shared, tmp_path):
    data = check(tmp_path, AnnoCerv(modality="colposcopy", location=str(shared / "data/AnnoCerv")), folds=5)
    samples = data.samples
    high, outlined = samples[samples["label"] == "high"], samples_of(data, "lesion")
    assert (len(samples), len(high), high["patient"].nunique()) == (297, 120, 37)
    assert (len(outlined), outlined["patient"].nunique(), len(samples_of(data, "binary_outlined"))) == (133, 47, 133)
    joined = {frozenset(map(int, cases)) for _, cases in samples.groupby("group")["patient"] if cases.nunique() > 1}
    assert joined == set(map(frozenset, [(1, 23), (16, 26), (21, 28), (55, 87), (98, 100)]))
    grays = [to_gray(data.picture("original", image)) for image in samples.drop_duplicates("group")["image"]]
    assert not any(register(gray, grays[0]).applied for gray in grays[1:])  # glare is no match
    assert data.summary.marks == ("reduced copy (576×384)",)


@pytest.mark.slow
def test_sipakmed(shared, tmp_path):
    defaults = yaml.safe_load((HOME / "config/config.yaml").read_text())
    settings = read_settings(defaults | {"local_data": str(shared / "data")})
    data = check(tmp_path / "out", fetched(source_of("sipakmed", settings, Paths(tmp_path))), folds=5)
    assert np.bincount(samples_of(data, "grade")["truth"]).tolist() == [167, 158, 159, 165, 163]
    assert np.bincount(samples_of(data, "binary")["truth"]).tolist() == [325, 328]
    assert (data.samples["patient"].nunique(), data.samples["group"].nunique()) == (475, 456)
    assert {task.name for task in data.summary.tasks} == {"binary", "grade"}
    assert "partial copy: a fifth, 812 of 4,049 cells" in data.summary.marks
    assert "sipakmed" not in datasets_in_use(settings, defaults)
