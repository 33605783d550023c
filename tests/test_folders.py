"""Folder trees as they are downloaded, and as they look after a run."""

import numpy as np
import pytest
from PIL import Image

from cervibench.errors import InputError
from checking import check, own
from pictures import save_picture


def listed(root, names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return own("folder", root).listing()


def found(listing, root, detail):
    assert not listing.problems
    return {entry.path.removeprefix(f"{root}/"): detail(entry) for entry in listing.entries}


@pytest.mark.parametrize("pattern", ["{split}/{label}", "{label}/{split}", "archive/{split}/{label}/patient"])
def test_split_folders_are_a_column_and_not_the_classes(tmp_path, pattern):
    expected = {
        f"{pattern.format(split=split, label=label)}/a.png": (label, split.lower())
        for split in ("Train", "val", "test_set")
        for label in ("high", "low")
    }
    assert found(listed(tmp_path, expected), tmp_path, lambda entry: (entry.label, entry.known["split"])) == expected


@pytest.mark.parametrize(
    ("picture", "mask"),
    [
        ("{label}/{n}.jpg", "{label}/{n}_mask.png"),
        ("{label}/{n}.BMP", "{label}/{n}-d.bmp"),
        ("{label}/{n}.jpg", "{label}/Mask_{n}.png"),
        ("{label}/images/{n}.jpg", "{label}/masks/{n}.png"),
        ("images/{label}/{n}.jpg", "masks/{label}/{n}.png"),
        ("{label}/{n}.jpg", "ground_truth/{n}.png"),
    ],
)
def test_masks_go_to_their_pictures(tmp_path, picture, mask):
    places = [{"label": label, "n": f"c{number}"} for number, label in enumerate(["high", "low"])]
    expected = {picture.format(**at): (at["label"], str(tmp_path / mask.format(**at))) for at in places}
    listing = listed(tmp_path, [*expected, *(mask.format(**at) for at in places)])
    assert found(listing, tmp_path, lambda entry: (entry.label, entry.mask)) == expected


def test_a_mask_under_any_other_name_is_not_a_sample(tmp_path):
    save_picture(tmp_path / "in/high/a.png", 0)
    Image.fromarray(np.eye(90, 120, dtype=bool)).save(tmp_path / "in/high/a_drawn.png")
    with pytest.raises(InputError, match=r"a_drawn\.png: looks like a mask"):
        check(tmp_path / "out", own("folder", tmp_path / "in"))


def test_outputs_and_links_are_not_samples_and_other_files_are_named(tmp_path):
    outputs = ["low/results/.cervibench/x", "low/results/datasets/a.png", "low/new.csv", "low/new_overlays/b.png"]
    listed(tmp_path, ["high/a.jfif", "low/b.HEIC", "low/clip.mp4", *outputs])
    (tmp_path / "high/again.jfif").symlink_to("a.jfif")
    (tmp_path / "high/up").symlink_to(tmp_path)
    listing = listed(tmp_path, [])
    assert found(listing, tmp_path, lambda entry: entry.label) == {"high/a.jfif": "high", "low/b.HEIC": "low"}
    left_out = {name.removeprefix(f"{tmp_path}/") for name, _ in listing.left_out}
    assert left_out == {"high/again.jfif", "low/clip.mp4", "low/new.csv"}


def test_one_file_in_two_classes_is_refused(tmp_path):
    (tmp_path / "a.png").touch()
    for label in ("high", "low"):
        (tmp_path / "in" / label).mkdir(parents=True)
        (tmp_path / "in" / label / "a.png").symlink_to(tmp_path / "a.png")
    assert "which is in another class" in listed(tmp_path / "in", []).problems[0]
