"""Sheets as users really save them."""

import re
import unicodedata
from pathlib import Path

import openpyxl
import pytest
import yaml

from cervibench.datasets.grid import read_rows
from cervibench.errors import InputError
from checking import own

CLEAN = "image,label,patient\nim/a.png,high,007\nim/é b.png,low,7\nim/c.png,high,1e3\nim/d.png,low,True\n"
EXPECTED = [
    ("im/a.png", "high", "007"),
    ("im/c.png", "high", "1e3"),
    ("im/d.png", "low", "True"),
    ("im/é b.png", "low", "7"),
]


def listed(path, content=None, **source):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return own("samples", path, **source).listing()


def summary(listing, folder):
    assert not listing.problems
    return sorted((entry.path.removeprefix(f"{folder}/"), entry.label, entry.patient) for entry in listing.entries)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ", "),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "Study of 2024, part 2; draft\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("image,label,patient", "Image ,LABEL, Patient"),
        CLEAN.replace("/", "\\"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", ",remark,remark\n"),
        CLEAN.replace("a.png,high", "a.png,HIGH "),
        CLEAN + "im/a.png,High,007\nim/._a.png,,\nim/Thumbs.db,,\n",
    ],
    ids=repr,
)
def test_saved_forms_give_the_clean_result(tmp_path, content):
    assert summary(listed(tmp_path / "s.csv", content), tmp_path) == EXPECTED


def test_short_utf_8_is_not_taken_for_another_encoding(tmp_path):
    assert listed(tmp_path / "s.csv", "image,label\na.png,碑乖撼泊\n").entries[0].label == "碑乖撼泊"


def test_xlsx_with_a_title_numbers_and_another_worksheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["notes"])
    sheet = book.create_sheet()
    for line in ["Title", "", *CLEAN.splitlines()]:
        sheet.append([7.0 if cell == "7" else cell for cell in line.split(",")])
    book.save(tmp_path / "s.xlsx")
    assert summary(listed(tmp_path / "s.xlsx"), tmp_path) == EXPECTED


def test_every_problem_is_listed_with_its_row(tmp_path):
    text = (
        "image,label,patient,x,y,width,height\na.png,,1\n\nb.png,low,\nc.png,low,2\nc.png,high,2\nd.png,low,3,1,1,,4\n"
    )
    problems = "\n".join(listed(tmp_path / "s.csv", text, positive=["hihg"]).problems)
    for expected in (
        "row 2: the label is blank",
        "row 4: the patient is blank",
        "row 6: c.png has the label high",
        "row 7: a box",
        "hihg",
    ):
        assert expected in problems


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("file,class\na,b\n", 'columns: {image: "file", label: "class"}'),
        ("image,label,label\na,b,c\n", "more than one column"),
        ("image,label,mask,Mask\na,b,c,d\n", "more than one column is called mask"),
        ("image,label\na,b,c\n", "row 2: has more cells"),
        ("image,label,Patient ID\na,b,c\n", 'columns: {patient: "patient id"}'),
        ('image,label,x,y,width,height\na,b,1,1,"1,030",5\n', "row 2: 1,030 could be a fraction or thousands"),
        ("image,label\n", "no pictures"),
        (b"\x00\xff\xfe\x81" * 9, "has no column called image"),
    ],
)
def test_an_ambiguous_sheet_names_the_cause(tmp_path, content, message):
    assert message in listed(tmp_path / "s.csv", content).problems[0]


@pytest.mark.parametrize(
    "headings",
    [
        "filename,diagnosis,case_id,mask_path",
        "Image Name,Class,Patient-ID,Segmentation",
        "image,label,subject,gt",
        "image,label,MRN,mask",
        "image,label,Patient ID (anonymised),mask,Case",
        "image,label,PatientID_anon,mask,slide",
        "image,label,pateint,mask",
        "img_path,histology,slide,mask_file",
    ],
)
def test_other_headings_give_the_setting_to_paste(tmp_path, headings):
    [problem] = listed(tmp_path / "s.csv", f"{headings}\na.png,high,P1,m.png\n").problems
    setting = yaml.safe_load(re.search("`(columns: .*?)`", problem)[1])
    [entry] = listed(tmp_path / "s.csv", **setting).entries
    assert (Path(entry.path).name, entry.label, entry.patient, Path(entry.mask).name) == (
        "a.png",
        "high",
        "P1",
        "m.png",
    )


def test_a_likely_column_can_be_declined(tmp_path):
    listing = listed(tmp_path / "s.csv", "image,label,case\na.png,high,1\n", columns={"patient": None})
    assert (listing.problems, listing.entries[0].patient, listing.unused_columns) == ([], None, ["case"])


@pytest.mark.parametrize("cell", ["im/é b.JPG", "im/é b", "IM/É B.jpg", "é b.JPG", "C:\\data\\im\\é b.JPG"])
def test_a_cell_finds_its_file(tmp_path, cell):
    (tmp_path / "im").mkdir()
    (file := tmp_path / "im" / unicodedata.normalize("NFD", "é b.JPG")).touch()
    assert listed(tmp_path / "s.csv", f"image,label\n{cell},a\n").entries[0].path == str(file)


def test_a_cell_that_could_be_two_files_is_refused(tmp_path):
    for name in ("a.jpg", "a.png"):
        (tmp_path / name).touch()
    assert "row 2: a could be" in listed(tmp_path / "s.csv", "image,label\na,x\n").problems[0]


def test_too_many_rows_are_refused(tmp_path):
    (tmp_path / "s.csv").write_text("image,label\n" + "a,b\n" * 200_001)
    with pytest.raises(InputError, match="limit of 200,000"):
        read_rows(tmp_path / "s.csv", ["image"])


def test_several_rows_give_several_boxes(tmp_path):
    listing = listed(tmp_path / "s.csv", "image;label;x;y;width;height\na.png;x;1,5;2;3;4\na.png;x;5;6;7;8\n")
    assert [entry.boxes for entry in listing.entries] == [[[1.5, 2, 3, 4], [5, 6, 7, 8]]]
