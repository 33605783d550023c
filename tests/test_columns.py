"""A sheet's further columns."""

import numpy as np
import pandas as pd
import pytest

from cervibench.datasets.inputs import encoded
from cervibench.errors import InputError
from cervibench.evaluate.examples import Examples
from cervibench.evaluate.learning_curve import thinned
from cervibench.evaluate.protocols import Split, each_site
from cervibench.evaluate.subgroups import subgroup_of
from cervibench.models.build import build
from cervibench.models.reference.fusion import Block, Fusion
from cervibench.specs import HELD_OUT, Column, Estimator, call
from checking import check, own
from pictures import save_picture

AGES = ["31", "45,5", "52.0", "28", "60", "39", "47"]


def listed(folder, columns, **settings):
    count = len(next(iter(columns.values())))
    usual = {"image": [f"{n}.png" for n in range(count)], "label": ["a"] * count, "patient": range(count)}
    pd.DataFrame(usual | columns).to_csv(folder / "s.csv", sep=";", index=False)
    return own("samples", folder / "s.csv", **settings).listing()


def numbers(listing):
    assert not listing.problems
    return encoded(listing.clinical, pd.DataFrame(entry.known for entry in listing.entries))


def test_numbers_and_categories_as_people_type_them(tmp_path):
    columns = {
        "Age": [*AGES, "NA", ""],
        "HPV": ["+", "-", "+", "+", "n/a", "-", "+", "+", "-"],
        "pill": ["None", "yes", "none "] * 3,
    }
    found = numbers(listed(tmp_path, columns, clinical=["age", "Hpv", "pill"]))
    np.testing.assert_array_equal(found["age"], [31, 45.5, 52, 28, 60, 39, 47, np.nan, np.nan])
    np.testing.assert_array_equal(found["hpv=-"], [0, 1, 0, 0, np.nan, 1, 0, 0, 1])
    assert found["pill=yes"].tolist() == [0, 1, 0] * 3 and found.shape[1] == 5


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({"age": [*AGES, "about 40"]}, {"clinical": ["age"]}, "row 9: age is about 40, and not a number"),
        ({"age": ["30.5", "41", "inf"]}, {"clinical": ["age"]}, "row 4: age is inf, and not a number"),
        ({"hpv": ["16", "18", "16,18"]}, {"clinical": ["hpv"]}, "a fraction or two types"),
        ({"age": [f"{age} y" for age in range(30, 40)]}, {"clinical": ["age"]}, "numbers with a unit"),
        ({"load": ["980", "1,030"]}, {"clinical": ["load"]}, "a fraction or thousands"),
        ({"age": ["", "NA"]}, {"clinical": ["age"]}, "is empty"),
        ({"age": AGES}, {"clinical": ["agee"]}, "`clinical` names the column agee, but there are: age"),
        ({"age": AGES}, {"clinical": ["label"]}, "holds the label"),
        ({"name": [f"n{n}x" for n in range(40)]}, {"subgroups": ["name"]}, "too many"),
        ({"clinic": ["St. Anne", "St Anne"]}, {"site": "clinic"}, "spell them alike"),
        ({"clinic": ["A", "B", ""]}, {"site": "clinic"}, "row 4: has no clinic"),
        ({"split": ["train", "val"]}, {"holdout": {}}, "names test, but the values are train, val"),
        ({"split": ["train", "test", "test."]}, {"holdout": {}}, "some rows have test."),
        ({"split": ["train", "test", ""]}, {"holdout": {}}, "row 4: has no split"),
        ({"split": ["test"]}, {"holdout": {}}, "nothing to train on"),
        ({"view": ["acetic", "iodine"]}, {"where": {"view": "acid"}}, "names acid, but the values are"),
        ({"image": ["a.png"] * 2, "patient": [1, 1], "age": [30, 31]}, {"clinical": "age"}, "has the age 31, but 30"),
    ],
)
def test_a_doubtful_column_is_refused(tmp_path, columns, settings, message):
    assert message in "\n".join(listed(tmp_path, columns, **settings).problems)


def test_where_picks_rows_before_they_are_judged(tmp_path):
    columns = {
        "label": ["a", "", "b", "b"],
        "View": ["Acetic ", "iodine", "acetic", "acetic"],
        "ok": ["Yes"] * 3 + ["No"],
    }
    listing = listed(tmp_path, columns, where={"view": ["acetic"], "OK": True})
    assert not listing.problems and [entry.image for entry in listing.entries] == ["0", "2"]
    assert listing.unselected == [("view", "iodine", 1), ("ok", "No", 1)]


def test_a_column_may_mark_the_test_rows_alone(tmp_path):
    listing = listed(tmp_path, {"t": ["", "x", ""]}, holdout={"column": "t", "test": "x"})
    assert not listing.problems and [entry.known[HELD_OUT] for entry in listing.entries] == [False, True, False]


def test_every_column_is_kept(tmp_path):
    (tmp_path / "s.csv").write_text(
        "file,label,Remark,remark,x,y,width,height\na.png,b,c,d,1,1,5,5\na.png,b,e,,1,1,5,5"
    )
    [entry] = own("samples", tmp_path / "s.csv", columns={"image": "file"}).listing().entries
    assert [entry.known[name] for name in ("file", "remark", "remark (2)", "width")] == ["a.png", "c; e", "d", "5"]


@pytest.mark.parametrize(
    ("name", "seed", "message"),
    [("p0_b", 9, "the patient p0 is on both sides"), ("p9_a", 0, "p9 and p0 share a picture")],
)
def test_a_patient_in_both_train_and_test_folders_is_refused(tmp_path, name, seed, message):
    for number in range(6):
        save_picture(tmp_path / f"in/{'train' if number < 4 else 'Test'}/{'ab'[number % 2]}/p{number}_a.png", number)
    source = own("folder", tmp_path / "in", patient_pattern=r"p\d", holdout={})
    data = check(tmp_path / "out", source)
    assert data.held_out(data.summary.tasks[0])["patient"].tolist() == ["p4", "p5"]
    save_picture(tmp_path / f"in/Test/a/{name}.png", seed)
    with pytest.raises(InputError, match=message):
        check(tmp_path / "out", source)


def test_gaps_are_filled_from_the_training_rows_alone():
    model = build(Estimator(call("sklearn.linear_model:LogisticRegression"), fill_gaps=True), 0)
    model.fit([[1, np.nan], [2, np.nan], [9, np.nan], [np.nan, np.nan]], [0, 0, 1, 1])
    scores = model.predict_proba([[np.nan, 5], [2, 5], [100, 5]])
    np.testing.assert_array_equal(scores[0], scores[1])


@pytest.mark.parametrize(("sites", "kept_apart"), [(2, 11), (3, 2)])
def test_a_patient_at_two_sites_is_never_on_both_sides(sites, kept_apart):
    site, groups = np.repeat(np.arange(sites), 12), np.arange(12 * sites)
    groups[12] = groups[0]
    rows = {"rows": groups, "X": groups, "patients": groups, "grades": groups, "masks": groups}
    examples = Examples(classes=("a", "b"), screening=True, truth=groups % 2, groups=groups, **rows)
    for split in each_site(site, examples):
        assert set(site[split.test]) == {split.fold} and not set(groups[split.train]) & set(groups[split.test])
    assert len(set(next(each_site(site, examples)).groups)) == kept_apart


def test_numbers_are_cut_into_bands_of_equally_many_patients():
    column = Column("age")
    samples = pd.DataFrame({"patient": [*range(10), *[0] * 20], column.stored: [*range(21, 30), None, *[21] * 20]})
    counts = subgroup_of(samples, column)[:10].value_counts(sort=False).to_dict()
    assert counts == {"up to 23": 3, "over 23 to 26": 3, "over 26": 3, "missing": 1}


def test_smaller_training_sets_lie_within_larger_ones_and_keep_patients_whole():
    groups = np.arange(200) // 2
    truth, split = (groups % 10 == 0).astype(int), Split(0, 0, np.arange(200), np.arange(0), groups)
    small, half, whole = (thinned(split, truth, share, 0).train for share in (0.1, 0.5, 1))
    assert set(small) < set(half) < set(whole) == set(split.train)
    assert np.bincount(truth[small]).tolist() == [18, 4] and set(np.bincount(groups[half])) == {0, 2}


def test_the_reference_gains_from_clinical_values_and_from_the_image():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=1300)
    image, age = rng.normal(size=(2, 1300, 1)) + 1.2 * y[:, None]
    age[::9] = np.nan

    def accuracy(picture, clinical):
        known = (y[:300], np.arange(300), y[:300], clinical if clinical is None else clinical[:300])
        model = Fusion().fit({"a": Block(picture[:300, None], "training")}, *known)
        scores = model.predict_proba(
            {"a": Block(picture[300:, None], "new")}, clinical if clinical is None else clinical[300:]
        )
        return np.mean(scores.argmax(axis=1) == y[300:])

    assert accuracy(image, age) > 0.04 + max(accuracy(image, None), accuracy(rng.normal(size=(1300, 1)), age))
