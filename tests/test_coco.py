"""COCO files as CVAT, Label Studio and LabelMe write them."""

import json
from itertools import groupby

import numpy as np
import pytest
from PIL import Image
from skimage import draw

from cervibench.errors import InputError
from cervibench.segment.regions import CYTOPLASM, REGION
from checking import check, own
from pictures import save_picture

BOX = [20, 10, 40, 30]
BLOCK = np.zeros((90, 120), bool)
BLOCK[10:40, 20:60] = True


def annotated(folder, pictures, marks, size=(120, 90), longest_side=640, extra=None, **settings):
    """`marks` gives the annotations of each of the export's file names. Returns each picture's boxes and mask."""
    for seed, name in enumerate(pictures):
        if not (folder / name).exists():
            save_picture(folder / name, seed, size)
    (folder / "s.csv").write_text("image,label\n" + "".join(f'"{name}",a\n' for name in pictures))
    coco = {
        "images": [{"id": n, "file_name": name, "width": size[0], "height": size[1]} for n, name in enumerate(marks)],
        "annotations": [
            {"id": 7, "image_id": n, "category_id": 1, **mark} for n, own in enumerate(marks.values()) for mark in own
        ],
        "categories": [{"id": 1, "name": "nucleus"}, {"id": 2, "name": "cell"}],
    }
    (folder / "c.json").write_text(json.dumps(coco | (extra or {})))
    source = own("samples", folder / "s.csv", coco=str(folder / "c.json"), **settings)
    data = check(folder / "out", source, longest_side=longest_side)
    return {
        row.path.removeprefix(f"{folder}/"): (
            [box.tolist() for box in row.boxes],
            data.picture("expert", row.image) if row.masked else None,
        )
        for row in data.samples.itertuples()
    }


def overlap(mask, expected):
    return ((mask == REGION) & expected).sum() / ((mask == REGION) | expected).sum()


def packed(mask):
    from pycocotools.mask import encode

    return encode(np.asfortranarray(mask, np.uint8))["counts"].decode()


@pytest.mark.parametrize(
    "segmentation",
    [
        [[20, 10, 59, 10, 59, 39, 20, 39]],
        [20, 10, 59, 10, 59, 39, 20, 39],
        [[20, 10, 60, 40]],
        [[60, 10, 20, 40]],
        {"size": [90, 120], "counts": [len(list(run)) for _, run in groupby(BLOCK.T.ravel())]},
        {"size": [90, 120], "counts": packed(BLOCK)},
    ],
    ids=["polygon", "bare polygon", "two corners", "the other two corners", "run lengths", "packed run lengths"],
)
def test_each_form_gives_the_drawn_region(tmp_path, segmentation):
    found = annotated(tmp_path, ["a.png"], {"a.png": [{"bbox": BOX, "segmentation": segmentation}]})
    boxes, mask = found["a.png"]
    assert overlap(mask, BLOCK) > 0.92 and np.allclose(boxes, [BOX], atol=1)


def test_boxes_and_polygons_are_scaled_to_the_working_picture(tmp_path):
    marks = {"a.png": [{"bbox": [20, 40, 60, 80]}], "b.png": [{"segmentation": [[21, 21, 99, 21, 99, 59, 21, 59]]}]}
    found = annotated(tmp_path, list(marks), marks, size=(240, 180), longest_side=120)
    assert found["a.png"][0] == [[10, 20, 30, 40]] and np.count_nonzero(found["b.png"][1][10:30, 10:50]) == 800


def test_a_turned_box_turns_clockwise(tmp_path):
    marks = {"a.png": [{"bbox": [25, 35, 70, 20], "attributes": {"rotation": 30}}]}
    mask = annotated(tmp_path, ["a.png"], marks)["a.png"][1]
    upright = np.zeros((90, 120), np.uint8)
    upright[draw.rectangle((35, 25), extent=(20, 70))] = 1
    assert overlap(mask, np.asarray(Image.fromarray(upright).rotate(-30)) > 0) > 0.88


def test_label_studios_names_and_its_two_scales_for_a_turned_photograph(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    pictures = ["C1Aceto (1).jpg", "C1Aceto (2).jpg"]
    for seed, name in enumerate(pictures):
        save_picture(tmp_path / name, seed, (90, 120), exif=exif)
    polygon = (np.array([[20, 10], [59, 10], [59, 39], [20, 39]]) * [90 / 120, 120 / 90]).ravel().tolist()
    marks = {
        "images/3/0123abc2-C1Aceto_1.jpg": [{"bbox": BOX}],
        "images\\3\\9f00aa11-C1Aceto_2.jpg": [{"segmentation": [polygon]}],
    }
    found = annotated(tmp_path, pictures, marks, size=(90, 120))
    assert found[pictures[0]][0] == [BOX] and overlap(found[pictures[1]][1], BLOCK) > 0.9


@pytest.mark.parametrize(
    ("names", "boxed"),
    [
        (["images/b/x.png"], {"b/x.png"}),
        (["B\\X.PNG", "y.png"], {"b/x.png", "b/y.png"}),
        (["a/x.png", "c/y.png"], {"a/x.png"}),
        (["/data/local-files/?d=set/b/my%20z.png"], {"b/my z.png"}),
    ],
)
def test_an_annotation_goes_to_its_own_picture_alone(tmp_path, names, boxed):
    pictures = ["a/x.png", "b/x.png", "b/y.png", "b/my z.png"]
    found = annotated(tmp_path, pictures, {name: [{"bbox": BOX}] for name in names})
    assert {name for name, (boxes, _) in found.items() if boxes} == boxed


def test_a_category_inside_another_needs_its_meaning(tmp_path):
    cell = {"category_id": 2, "bbox": [5, 5, 80, 60], "segmentation": [[5, 5, 85, 65]]}
    marks = {"a.png": [{"bbox": BOX, "segmentation": [[20, 10, 60, 40]]}, cell]}
    with pytest.raises(InputError, match=r"nucleus is drawn inside cell.*mask_values: \{region: nucleus\}"):
        annotated(tmp_path, ["a.png"], marks)
    mask = annotated(tmp_path, ["a.png"], marks, mask_values={"region": "Nucleus", "cytoplasm": "cell"})["a.png"][1]
    assert overlap(mask, BLOCK) > 0.92 and mask[60, 70] == CYTOPLASM


@pytest.mark.parametrize(
    ("marks", "extra", "message"),
    [
        ({"x.png": [{"bbox": BOX}]}, {}, "could be"),
        ({"q.png": [{"bbox": BOX}]}, {}, "none of its images"),
        ({"a/x.png": [{"bbox": [0.1, 0.2, 0.5, 0.5]}]}, {}, "not in fractions"),
        ({"a/x.png": [{"segmentation": [[0.1, 0.1, 0.9, 0.1, 0.5, 0.9]]}]}, {}, "not in fractions"),
        ({"a/x.png": [{"bbox": [200, 10, 20, 20]}]}, {}, "outside the picture"),
        ({"a/x.png": [{"segmentation": [[0, 0, 120, 0, 120, 90, 0, 90]]}]}, {}, "fills the picture"),
        ({"a/x.png": [{"bbox": [30, 30, 20, 20], "segmentation": [[40, 40, 50, 40]]}]}, {}, "three points"),
        ({"a/x.png": [{"segmentation": {"size": [90, 120], "counts": [5, 5]}}]}, {}, "do not add up"),
        ({"a/x.png": [{"bbox": BOX, "image_id": 9}]}, {}, "no such image"),
        ({"a/x.png": []}, {"images": [{"id": 0, "file_name": name} for name in "pq"]}, "share the id"),
        ({"a/x.png": []}, {"images": 3}, "cannot be read as a COCO file"),
    ],
)
def test_what_cannot_be_placed_is_refused(tmp_path, marks, extra, message):
    with pytest.raises(InputError, match=message):
        annotated(tmp_path, ["a/x.png", "b/x.png"], marks, extra=extra)
