"""SIPaKMeD, from generated archives of its shape."""

import hashlib
import io
import random
import tracemalloc
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import py7zr
import pytest
from PIL import Image

from cervibench.atomic import PARTIAL_FILES
from cervibench.datasets import seven_zip
from cervibench.datasets.builtin.sipakmed import CLASSES, Addresses, Sipakmed, archive_name, partial_copy
from cervibench.datasets.download import unfinished
from cervibench.errors import InputError
from cervibench.segment.regions import CYTOPLASM, REGION
from cervibench.workflow.declared import Declared
from checking import check, fetched, samples_of
from project import Project
from ranges import serving_ranges

NUCLEUS = b"20.0,10.0\r\n30.5,10.0\r\n30.5,20.5\r\n20.0,20.5\r\n"
CELL = b"4,4\n56,4\n56,36\n4,36"
PARABASAL = archive_name("Parabasal")


def packed(members):
    archive = io.BytesIO()
    with py7zr.SevenZipFile(archive, "w", filters=[{"id": py7zr.FILTER_LZMA2, "preset": 0}]) as opened:
        for number, (name, content) in enumerate(members.items()):
            opened.writestr(content, str(number))
            opened.header.files_info.files[-1]["filename"] = name  # py7zr would refuse to write a bad one
    return archive.getvalue()


def archive_of(label, cells=("001_01", "001_02", "002_01"), changes=None):
    """`changes` replace files of CROPPED, or leave them out with None."""
    cropped = {}
    for cell in cells:
        picture = io.BytesIO()
        Image.frombytes("RGB", (60, 40), random.Random(label + cell).randbytes(7200)).save(picture, "BMP")
        cropped |= {f"{cell}.bmp": picture.getvalue(), f"{cell}_nuc.dat": NUCLEUS, f"{cell}_cyt.dat": CELL}
    cropped |= {"Thumbs.db": b"x"} | (changes or {})
    members = {f"im_{label}/001.bmp": random.Random(label).randbytes(80_000), f"im_{label}/001_nuc01.dat": NUCLEUS}
    return packed(members | {f"im_{label}/CROPPED/{name}": data for name, data in cropped.items() if data is not None})


@pytest.fixture(scope="module")
def published():
    return {archive_name(label): archive_of(label) for label in CLASSES}


@pytest.fixture
def server(published):
    with serving_ranges(dict(published)) as server:
        yield server


def setting(server):
    archives = {label: server.files[archive_name(label)] for label in CLASSES}
    facts = {label: {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()} for label, data in archives.items()}
    return {"url": server.url, "archives": facts}


@pytest.fixture
def remote(server, tmp_path):
    return Sipakmed(modality="cytology", location=str(tmp_path / "source"), addresses=Addresses(**setting(server)))


@pytest.fixture
def copy(published, tmp_path):
    """The folder SIPaKMeD of a user's `local_data`."""
    folder = tmp_path / "local/SIPaKMeD"
    folder.mkdir(parents=True)
    for name, content in published.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture
def local(remote, copy):
    return replace(remote, local_archives=tuple(str(copy / archive_name(label)) for label in CLASSES))


def test_tasks_groups_and_masks(remote, tmp_path):
    data = check(tmp_path / "out", fetched(remote))
    samples = data.samples.set_index("image")
    assert samples.index.is_unique and (len(samples), samples["group"].nunique()) == (15, 10)
    assert samples["group"]["Parabasal_001_01"] == samples["group"]["Parabasal_001_02"]
    assert [task.name for task in data.summary.tasks] == ["binary", "grade", "nucleus"]
    assert data.summary.task("binary").screening
    truth = dict(samples_of(data, "binary")[["label", "truth"]].to_numpy())
    assert truth == {"Superficial-Intermediate": 0, "Parabasal": 0, "Koilocytotic": 1, "Dyskeratotic": 1}
    assert data.summary.marks == ("no patient ids: clusters of cells are the groups", "partial copy: 15 of 4,049 cells")

    mask = data.picture("expert", "Parabasal_001_01")
    assert (mask[15, 25], mask[30, 50], mask[1, 1]) == (REGION, CYTOPLASM, 0)
    assert np.sum(mask == REGION) == 11 * 11


def test_a_simple_share_is_said_in_words():
    assert partial_copy(812) == "partial copy: a fifth, 812 of 4,049 cells"
    assert partial_copy(4048) == "partial copy: 4,048 of 4,049 cells"


def test_a_bad_outline_means_no_annotation(local, copy, tmp_path):
    faults = [
        ("nuc", b"20,10\n30,10\n30,41\n", "outside"),
        ("cyt", b"-1,4\n56,4\n56,36\n", "outside"),
        ("nuc", b"", "empty"),
        ("nuc", b"20,10\n30,10\n", "empty"),
        ("nuc", b"20,10\n20.4,10\n20.4,10.4\n", "empty"),
        ("nuc", b"20,10\n30\n", "unreadable"),
        ("nuc", b"NaN,10\n30,10\n30,20\n", "unreadable"),
        ("cyt", b"\xff\xfe", "unreadable"),
        ("cyt", None, "missing"),
    ]
    cells = [f"00{number}_01" for number in range(len(faults))]
    changes = {f"{cell}_{part}.dat": content for cell, (part, content, _) in zip(cells, faults)}
    (copy / PARABASAL).write_bytes(archive_of("Parabasal", cells, changes))

    data = check(tmp_path / "out", fetched(local))
    parabasal = data.samples[data.samples["label"] == "Parabasal"]
    assert parabasal["outlines"].tolist() == [state for *_, state in faults] and not parabasal["masked"].any()
    assert len(samples_of(data, "nucleus")) == 12
    counts = "2 with an outline that leaves the picture, 3 with an empty one, 3 with an unreadable one, 1 with a"
    assert counts in data.summary.remarks[-1]


def test_only_the_cells_are_kept_and_only_a_damaged_class_is_downloaded_again(remote, server):
    fetched(remote)
    assert {path.name for path in remote.folder.iterdir()} == set(CLASSES)
    assert len(list((remote.folder / "Parabasal").iterdir())) == 3 * 3 + 1

    server.requests.clear()
    (remote.folder / "Parabasal/001_01_nuc.dat").write_bytes(CELL)
    fetched(remote)
    assert server.requests == [(PARABASAL, 0)]
    assert (remote.folder / "Parabasal/001_01_nuc.dat").read_bytes() == NUCLEUS


def test_a_mirror_with_other_archives_must_be_named(remote, server):
    server.files[PARABASAL] = archive_of("Parabasal", ["007_01"])
    with pytest.raises(InputError, match=r"(?s)bytes, and not.*`sources.sipakmed.archives.Parabasal`.*`local_data`"):
        fetched(remote)
    assert len(fetched(replace(remote, addresses=Addresses(**setting(server)))).listing().entries) == 13


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda whole: b"", "not a whole 7z"),
        (lambda whole: whole[:20], "not a whole 7z"),
        (lambda whole: whole[:-100], "not a whole 7z"),
        (lambda whole: whole[:90_000] + bytes(100) + whole[90_100:], "not a whole 7z"),
        (lambda whole: packed({"../CROPPED/001_01.bmp": b"x"}), "points outside"),
        (lambda whole: packed({"/CROPPED/001_01.bmp": b"x"}), "points outside"),
        (lambda whole: packed({"a/CROPPED/001_01.bmp": b"x", "..\\x": b"x"}), "points outside"),
        (lambda whole: packed({"a/CROPPED/001_01.bmp": b"x", "b/CROPPED/001_01.bmp": b"x"}), "several folders"),
        (lambda whole: packed({"im_Parabasal/001.bmp": b"x"}), "none of the files"),
    ],
)
def test_a_wrong_archive_is_refused(local, copy, spoil, message):
    (copy / PARABASAL).write_bytes(spoil((copy / PARABASAL).read_bytes()))
    with pytest.raises(InputError, match=f"{PARABASAL}: .*{message}.*`local_data`"):
        fetched(local)
    assert local.listing().problems


def test_missing_archives_are_named_before_any_is_unpacked(local, copy):
    (copy / PARABASAL).unlink()
    with pytest.raises(InputError, match=f"{PARABASAL}: no such file\n`local_data`"):
        fetched(local)
    assert not local.folder.exists() and not (copy / PARABASAL).exists()


def test_a_users_file_is_not_replaced(local):
    mine = local.folder / "Parabasal/001_01.bmp"
    mine.parent.mkdir(parents=True)
    mine.write_bytes(b"mine")
    with pytest.raises(InputError, match=r"^1 file.* did not write"):
        fetched(local)
    assert mine.read_bytes() == b"mine"


def test_unpacking_does_not_hold_the_archive_in_memory(tmp_path, monkeypatch):
    members = {str(number): random.Random(number).randbytes(50_000) for number in range(60)}
    (tmp_path / "a.7z").write_bytes(packed(members))
    held = []
    monkeypatch.setattr(seven_zip, "write_bytes", lambda *_: held.append(tracemalloc.get_traced_memory()[0]))
    tracemalloc.start()
    seven_zip.extract(tmp_path / "a.7z", {name: tmp_path / name for name in members})
    tracemalloc.stop()
    assert len(held) == 60 and max(held) - held[0] < 500_000


def test_a_changed_local_archive_is_noticed_and_its_former_cells_are_not_listed(local, copy):
    declared = Declared(SimpleNamespace(settings=None, sources={"sipakmed": fetched(local)}))
    wildcards = SimpleNamespace(dataset="sipakmed")
    before = declared.archive_state(wildcards)
    (copy / PARABASAL).write_bytes(archive_of("Parabasal", ["007_01"]))
    assert declared.archive_state(wildcards) != before

    listing = fetched(local).listing()
    assert [entry.image for entry in listing.entries if entry.label == "Parabasal"] == ["Parabasal_007_01"]
    assert "Archives that differ from those in `sources.sipakmed`: Parabasal." in listing.remarks


def test_the_workflow_goes_on_after_a_kill(server, tmp_path):
    project = Project(tmp_path, patients=1, use=["sipakmed"], sources={"sipakmed": setting(server)})
    target, folder = "results/sources/sipakmed.done", project.results / "sources/sipakmed"
    partial = unfinished(folder / PARABASAL)
    assert not partial.match(PARTIAL_FILES)  # which the end of any run deletes
    server.faults[PARABASAL] = [{"cut": 1 << 16, "stall": True}]
    assert project.kill(target, lambda: partial.exists() and partial.stat().st_size == 1 << 16)

    project.run(target)
    assert server.requests[1:3] == [(PARABASAL, 0), (PARABASAL, 1 << 16)] and len(server.requests) == 6
    assert {path.name for path in folder.iterdir()} == set(CLASSES)
    assert len(list(folder.glob("*/*.bmp"))) == 15
