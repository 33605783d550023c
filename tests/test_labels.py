"""Labels and patients' ids, as people type them and programs save them."""

import datetime
import re

import openpyxl
import pytest
import yaml

from checking import own


def listed(folder, labels=None, patients=None, **settings):
    count = len(labels or patients)
    rows = zip(labels or ["a"] * count, patients or range(count))
    lines = [f"{number}.png\t{label}\t{patient}\n" for number, (label, patient) in enumerate(rows)]
    (folder / "s.tsv").write_text("image\tlabel\tpatient\n" + "".join(lines))
    return own("samples", folder / "s.tsv", **settings).listing()


def in_order(listing):
    assert not listing.problems
    return sorted(listing.entries, key=lambda entry: entry.path)


def diseased(listing):
    return [listing.tasks["binary"].index(entry.targets["binary"]) for entry in in_order(listing)]


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        (["0", "1", "1.0"], [1]),
        (["0,0", "1,0", "01"], ["1"]),
        (["0", "1", "'1"], [1.0]),
        (["FALSE", "TRUE", "true"], [True]),
        (["No", "Yes", "yes "], [True]),
        (["low", "high\u200b", "HIGH\u00a0"], ["High"]),
        (["léger", "se\u0301ve\u0300re", "SÉVÈRE"], ["sévère"]),
        (["CIN 1", "CIN  2", "cin 3"], ["CIN 2", "CIN 3"]),
        (["none", "some", "some"], ["some"]),
    ],
)
def test_the_spellings_of_a_label_are_one_class(tmp_path, labels, positive):
    assert diseased(listed(tmp_path, labels, positive=positive)) == [0, 1, 1]


@pytest.mark.parametrize(
    "odd",
    [
        "NA",
        "#N/A",
        "n/a",
        "?",
        "-",
        "unknown",
        "Pending",
        "inadequate",
        "-1",
        "high.",
        "hihg",
        "high grade",
        "<b>high</b>",
    ],
)
def test_a_doubtful_label_is_never_healthy_unless_it_is_listed(tmp_path, odd):
    labels = ["low", "high", "high", "high", odd]
    [problem] = listed(tmp_path, labels, positive=["high"]).problems
    assert "row 6" in problem
    setting = yaml.safe_load(re.search("`(negative: .*)`", problem)[1])
    assert diseased(listed(tmp_path, labels, positive=["high"], **setting)) == [0, 1, 1, 1, 0]


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        (["normal", "CIN1", "CIN2", "CIN2", "CIN2"], "CIN2"),
        (["NILM", "LSIL", "HSIL", "HSIL", "HSIL"], "HSIL"),
        (["normal", "not cancer", "cancer", "cancer", "cancer"], "cancer"),
        (["other", "HPV-", "HPV+", "HPV+", "HPV+"], "HPV+"),
    ],
)
def test_labels_that_only_look_alike_stay_apart(tmp_path, labels, positive):
    assert diseased(listed(tmp_path, labels, positive=[positive])) == [0, 0, 1, 1, 1]


def test_with_negative_a_positive_label_may_be_absent(tmp_path):
    assert "name the others in `negative`" in listed(tmp_path, ["low", "low"], positive=["high"]).problems[0]
    assert diseased(listed(tmp_path, ["low", "low"], positive=["high"], negative=["low"])) == [0, 0]


def test_with_negative_any_other_label_is_an_error(tmp_path):
    [problem] = listed(tmp_path, ["low", "high", "polyp"], positive=["high"], negative=["LOW"]).problems
    assert "row 4: the label polyp is in neither" in problem


@pytest.mark.parametrize(
    "pair",
    [("17", "17.0"), ("17", "'17"), ("017", '="017"'), ("p17", "P17 "), ("P17", "P\u200b17"), ("é", "e\u0301")],
)
def test_the_spellings_of_an_id_are_one_patient(tmp_path, pair):
    first, second, other = (entry.patient for entry in in_order(listed(tmp_path, patients=[*pair, "18"])))
    assert first == second != other


@pytest.mark.parametrize("pair", [("007", "7"), ("1.1", "1.10"), ("1-11", "11-1"), ("P1", "P01")])
def test_different_ids_stay_apart(tmp_path, pair):
    assert tuple(entry.patient for entry in in_order(listed(tmp_path, patients=pair))) == pair


@pytest.mark.parametrize(
    "pair", [("P-17", "P17"), ("P_17", "p 17"), ("P17.", "P17"), ("2021-03-04", "04/03/2021"), ("1,234", "1234")]
)
def test_ids_that_may_be_one_are_both_shown(tmp_path, pair):
    [problem] = listed(tmp_path, patients=pair).problems
    assert all(part in problem for part in (*pair, "row 2", "row 3"))


@pytest.mark.parametrize("lost", ["1.23457E+11", "1,23457e+11", "3-Mar", "####", "NA", "#N/A", "None", "unknown", "?"])
def test_a_destroyed_or_missing_id_is_refused_with_its_row(tmp_path, lost):
    [problem] = listed(tmp_path, patients=["1", lost]).problems
    assert "row 3" in problem and lost in problem


def test_a_workbooks_cells_count_as_they_look(tmp_path):
    book = openpyxl.Workbook()
    day = datetime.datetime(2021, 3, 4)
    rows = [("0.png", 1, 7), ("1.png", 1.0, None), ("2.png", 0, "007"), ("3.png", 0, day), ("4.png", 0, "2021-03-04")]
    for row in [("image", "label", "patient"), *rows]:
        book.active.append(row)
    book.active["C2"].number_format = "000"
    book.active.merge_cells("C2:C3")
    book.save(tmp_path / "s.xlsx")
    listing = own("samples", tmp_path / "s.xlsx", positive=[1]).listing()
    assert [entry.patient for entry in in_order(listing)] == ["007"] * 3 + ["2021-03-04"] * 2
    assert diseased(listing) == [1, 1, 0, 0, 0]
