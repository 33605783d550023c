"""The ways in, and the check that runs first."""

import openpyxl
import pytest

from cervibench.datasets.check import NO_PATIENTS
from cervibench.errors import InputError
from checking import check, own, samples_of
from pictures import save_picture


def test_folders_with_awkward_names_and_clutter(tmp_path):
    names = [
        "High/p007_a.JPG",
        "High/p7_a.Jpeg",
        "high /p1_{x} 'q'.png",
        "low/p007_a.JPG",
        "low/deep/p2_画像.tif",
        "low/p3_a.webp",
    ]
    for seed, name in enumerate(names):
        save_picture(tmp_path / "in" / name, seed)
    for name in ("low/Thumbs.db", "low/.DS_Store", "low/._a.jpg", "__MACOSX/low/b.jpg", "notes.txt"):
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text("x")
    before = {path: path.read_bytes() for path in (tmp_path / "in").rglob("*.*")}
    data = check(tmp_path / "out", own("folder", tmp_path / "in", patient_pattern=r"/p(\d+)_", positive=["HIGH"]))
    assert (
        data.samples["image"].nunique()
        == len(list(tmp_path.glob("out/datasets/mine/preprocessed/original/*.png")))
        == 6
    )
    assert data.samples["image"].str.fullmatch(r"[\w.-]+").all()
    assert sorted(data.samples["group"]) == ["007", "007", "1", "2", "3", "7"]
    assert data.summary.task("binary").classes == ("low", "HIGH")
    assert before == {path: path.read_bytes() for path in (tmp_path / "in").rglob("*.*")}


def test_unreadable_images_are_all_named_or_excluded(tmp_path):
    for seed in range(7):
        save_picture(tmp_path / f"{seed}.jpg", seed)
    (tmp_path / "4.jpg").write_bytes(b"")
    (tmp_path / "5.jpg").write_bytes((tmp_path / "5.jpg").read_bytes()[:1500])
    (tmp_path / "6.jpg").unlink()
    (tmp_path / "s.csv").write_text("image,label\n" + "".join(f"{n}.jpg,{'ab'[n % 2]}\n" for n in range(7)))
    with pytest.raises(InputError, match=r"(?s)row 6: .*4\.jpg.*row 7: .*5\.jpg.*row 8: .*6\.jpg"):
        check(tmp_path / "out", own("samples", tmp_path / "s.csv"))
    data = check(tmp_path / "out", own("samples", tmp_path / "s.csv"), exclude_unreadable=True)
    assert (len(data.samples), len(data.summary.excluded), data.summary.marks) == (4, 3, (NO_PATIENTS,))


def test_copies_join_their_patients(tmp_path):
    for seed in range(4):
        save_picture(tmp_path / f"in/a/p{seed}_own.png", seed)
    save_picture(tmp_path / "in/b/p4_same.bmp", 0)
    save_picture(tmp_path / "in/b/p5_resaved.jpg", 1, quality=50)
    save_picture(tmp_path / "in/b/p6_resized.jpg", 2, size=(60, 45))
    save_picture(tmp_path / "in/b/p6_larger.jpg", 0, size=(1200, 900))
    data = check(tmp_path / "out", own("folder", tmp_path / "in", patient_pattern=r"p\d"))
    groups = data.samples.groupby("group")["patient"].agg(set).tolist()
    assert groups == [{"p0", "p2", "p4", "p6"}, {"p1", "p5"}, {"p3"}]


def test_a_class_with_too_few_groups_is_named(tmp_path):
    for seed, label in enumerate("aaabbbc"):
        save_picture(tmp_path / f"in/{label}/{seed}.png", seed)
    data = check(tmp_path / "out", own("folder", tmp_path / "in", positive=["b", "c"]), folds=3)
    assert [task.name for task in data.summary.tasks] == ["binary"]
    assert data.summary.skipped == ("Task grade: the class c has 1 group, fewer than the 3 folds.",)


def iarc_bank(root, cases=12):
    """Generated files in the shape of the IARC bank."""
    findings = [
        ("Not done", "normal with ectropion"),
        ("HSIL-CIN2", "normal"),
        ("Normal", "LSIL"),
        ("Not done", "squamous cell cancer"),
    ]
    facts, images = openpyxl.Workbook(), openpyxl.Workbook()
    repeated = ["additional Grade 1", "additional Grade 2", "additional Suspicious for invasion"] * 2
    header = ["Case Number", "CaseID", "Transformation zone", "SwedeFinal", "\nProvisional diagnosis", "Histopathology"]
    header += [*repeated, *(f"sign {number}" for number in range(31))]
    assert len(header) == 43
    facts.active.append([None, None, "General assessment"])
    facts.active.append(header)
    images.active.append(["Case Number", "File", "Sort", "Type"])
    for case in range(1, cases + 1):
        histology, diagnosis = findings[case % 4]
        zone = None if case == 1 else f"Type {case % 3 + 1}"
        facts.active.append(
            [case, f"A{case}", zone, "99", f"{zone} transformation zone; {diagnosis}", histology, *"x" * 37]
        )
        for number, kind in enumerate(["After normal saline", "After acetic acid" + " " * (case % 2), None]):
            save_picture(
                root / f"{'case' if case == 5 else 'Case'} {case:03}" / f"A{case}_{number}.jpg", 3 * case + number
            )
            if kind:
                images.active.append([case, f"A{case}_{number}.jpg", number, kind])
    images.active.append([2, "absent.jpg", 9, "After acetic acid"])
    facts.save(root / "Cases Meta data.xlsx")
    images.save(root / "Cases - Images.xlsx")


def test_the_iarc_bank(tmp_path):
    iarc_bank(tmp_path / "bank")
    data = check(tmp_path / "out", own("iarc", tmp_path / "bank"))
    samples = data.samples.set_index("patient")
    assert sorted(samples["image"]) == sorted(f"A{case}_1" for case in range(1, 13))
    assert samples["task_binary"][["4", "5", "6", "7"]].tolist() == ["normal", "abnormal", "normal", "abnormal"]
    assert len(samples_of(data, "zone")) == 11 and samples["task_zone"]["5"] == "Type 3"
    assert "1 listed photographs" in data.summary.remarks[0]
