"""Masks as drawing programs save them give the region that was drawn, or a message with the setting to paste."""

import io
import re

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageFilter

from cervibench.datasets.listing import MaskValues
from cervibench.datasets.masks import read_mask
from cervibench.errors import InputError
from cervibench.segment.regions import CYTOPLASM, REGION
from checking import check, own
from pictures import save_picture

SIZE = (120, 90)


def disc(radius, x=60, y=45):
    rows, columns = np.ogrid[: SIZE[1], : SIZE[0]]
    return (rows - y) ** 2 + (columns - x) ** 2 <= radius**2


def painted(ground, *layers):
    """Each layer is a region and its colour."""
    pixels = np.full((SIZE[1], SIZE[0], np.size(ground)), ground, np.uint8)
    for region, colour in layers:
        pixels[region] = colour
    return Image.fromarray(pixels.squeeze())


def with_palette(indices, *colours):
    picture = Image.fromarray(indices.astype(np.uint8))
    picture.putpalette([value for colour in colours for value in colour])
    return picture


def as_jpeg(picture, quality=75):
    picture.save(buffer := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(buffer)


def checked(folder, masks, **settings):
    lines = ["image,label,mask"]
    for number, mask in enumerate(masks):
        save_picture(folder / f"{number}.png", number)
        mask.save(folder / (name := f"m{number}.{'tif' if mask.mode == 'F' else 'png'}"))
        lines.append(f"{number}.png,{'ab'[number % 2]},{name}")
    (folder / "s.csv").write_text("\n".join(lines))
    data = check(folder / "out", own("samples", folder / "s.csv", **settings))
    return [data.picture("expert", str(number)) for number in range(len(masks))]


DRAWN = disc(15)
TWO_CLASSES = {
    "one bit": Image.fromarray(DRAWN),
    "zero and one": painted(0, (DRAWN, 1)),
    "one and two": painted(1, (DRAWN, 2)),
    "black on white": painted(255, (DRAWN, 0)),
    "grey on grey": painted(128, (DRAWN, 64)),
    "dark blue on black": painted((0, 0, 0), (DRAWN, (0, 0, 3))),
    "blue on red": painted((255, 0, 0), (DRAWN, (0, 0, 255))),
    "palette with a white ground": with_palette(DRAWN, (255, 255, 255), (200, 0, 0)),
    "palette whose region is index 0": with_palette(~DRAWN, (200, 0, 0), (0, 0, 0)),
    "palette of one colour": with_palette(DRAWN, (0, 0, 0), (0, 0, 0)),
    "black on transparent": painted((255, 255, 255, 0), (DRAWN, (0, 0, 0, 255))),
    "half transparent": painted((0, 0, 0, 0), (DRAWN, (255, 0, 0, 100))),
    "sixteen bits": Image.fromarray(DRAWN * np.uint16(65535)),
    "fractions": Image.fromarray(DRAWN.astype(np.float32)),
    "soft edge": painted(0, (DRAWN, 255)).filter(ImageFilter.GaussianBlur(1.5)),
    "resampled": painted(0, (DRAWN, 255)).resize((300, 225), Image.Resampling.LANCZOS),
    "once a JPEG": as_jpeg(painted(0, (DRAWN, 255))),
    "once a coloured JPEG": as_jpeg(painted((255, 255, 255), (DRAWN, (200, 0, 0)))),
}
CELL = painted((255, 0, 0), (disc(35), (0, 0, 128)), (DRAWN, (0, 0, 255)))


@pytest.mark.parametrize("kind", TWO_CLASSES)
def test_two_classes_give_the_drawn_region(tmp_path, kind):
    [found] = checked(tmp_path, [TWO_CLASSES[kind]])
    assert ((found == REGION) != DRAWN).sum() <= 0.04 * DRAWN.sum()


@given(st.integers(0, 10_000), st.booleans())
def test_any_two_distinct_colours_give_the_drawn_region(seed, jpeg):
    rng = np.random.default_rng(seed)
    ground = rng.integers(0, 256, 3)
    region = (ground + rng.integers(100, 156, 3)) % 256
    drawn = disc(rng.integers(10, 30), rng.integers(40, 80), rng.integers(35, 55))
    picture = painted(tuple(ground), (drawn, tuple(region)))
    found, _ = read_mask(as_jpeg(picture, 90) if jpeg else picture, None, ())
    assert ((found == REGION) != drawn).sum() <= 0.1 * jpeg * drawn.sum()


@pytest.mark.parametrize(
    ("mask", "values"),
    [
        (CELL, {"region": "#0000ff", "cytoplasm": (0, 0, 128)}),
        (CELL, {"region": "blue", "cytoplasm": "navy"}),
        (as_jpeg(CELL, 95), {"region": (0, 0, 255), "cytoplasm": (0, 0, 128)}),
        (painted(0, (disc(35), 1), (DRAWN, 2)), {"region": 2, "cytoplasm": 1}),
        (with_palette(1 * disc(35) + DRAWN, (9, 9, 9), (0, 99, 0), (99, 0, 0)), {"region": 2, "cytoplasm": 1}),
        (painted(0, (disc(35), 128), (DRAWN, 255)), {"ground": 0, "cytoplasm": 128}),
    ],
)
def test_several_classes_need_their_meanings(tmp_path, mask, values):
    with pytest.raises(InputError, match=r"row 2: .*has 3 classes.*mask_values"):
        checked(tmp_path, [mask])
    [found] = checked(tmp_path, [mask], mask_values=values)
    expected = np.select([DRAWN, disc(35)], [REGION, CYTOPLASM])
    assert (found != expected).mean() < 0.01


def test_the_setting_in_the_message_can_be_pasted(tmp_path):
    with pytest.raises(InputError) as error:
        checked(tmp_path, [CELL])
    setting = yaml.safe_load(re.search("`(mask_values.*?)`", str(error.value))[1])
    np.testing.assert_array_equal(checked(tmp_path, [CELL], **setting)[0] == REGION, DRAWN)


def test_the_other_masks_settle_which_side_is_the_ground(tmp_path):
    left = np.zeros_like(DRAWN)
    left[:, :60] = True
    halved = painted(200, (left, 90))
    with pytest.raises(InputError, match="does not show which class is the ground"):
        checked(tmp_path, [halved])
    found = checked(tmp_path, [halved, painted(200, (DRAWN, 90)), painted(200)])
    assert [(mask == REGION).sum() for mask in found] == [left.sum(), DRAWN.sum(), 0]


def test_a_large_region_that_touches_the_border_is_not_taken_for_the_ground():
    large = disc(62)
    found, _ = read_mask(painted(0, (large, 255)), None, ())
    np.testing.assert_array_equal(found == REGION, large)


@pytest.mark.parametrize(
    ("masks", "settings", "message"),
    [
        ([painted(255)], {}, "would fill the picture"),
        ([painted(255), painted(0, (DRAWN, 255))], {}, "would fill the picture"),
        ([painted(255)], {"mask_values": {"region": 255}}, "fills the picture"),
        ([painted(0), painted(0)], {}, "every mask is empty"),
        ([painted(0, (DRAWN, 255))], {"mask_values": {"region": 7}}, "names no value"),
        ([painted(0, (DRAWN, 255)), painted(255, (DRAWN, 0))], {}, "but like the ground in"),
        ([Image.fromarray(np.random.default_rng(0).integers(0, 256, (90, 120, 3), np.uint8))], {}, "flat colours"),
    ],
)
def test_masks_that_would_give_a_false_dice_are_refused(tmp_path, masks, settings, message):
    with pytest.raises(InputError, match=message):
        checked(tmp_path, masks, **settings)


def test_a_list_of_class_numbers_is_not_a_colour():
    mask = painted(0, (disc(40), 4), (disc(35), 1), (disc(25), 2), (DRAWN, 3))
    found, _ = read_mask(mask, MaskValues(region=((1, 2, 3),)), ())
    np.testing.assert_array_equal(found == REGION, disc(35))
