"""Pictures as users really save them."""

import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from cervibench import read_image
from cervibench.datasets.annotation import read_annotation
from cervibench.datasets.listing import Entry
from cervibench.errors import InputError
from cervibench.images import read_reduced
from pictures import blurred_noise

GRAY = blurred_noise((40, 60))
RGB = np.dstack([blurred_noise((40, 60), seed=seed) for seed in range(3)])


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
@pytest.mark.parametrize("channels", [1, 3])
def test_sixteen_bits_are_scaled(tmp_path, name, channels):
    cv2.imwrite(tmp_path / name, np.dstack([np.array([[0, 257, 32896, 65535]], np.uint16)] * channels))
    assert read_image(tmp_path / name).tolist() == [[[value] * 3 for value in (0, 1, 128, 255)]]


@pytest.mark.parametrize(("mode", "name"), [("RGBA", "a.png"), ("CMYK", "a.tif"), ("RGB", "a.webp"), ("RGB", "a.BMP")])
def test_colour_modes_give_the_plain_picture(tmp_path, mode, name):
    Image.fromarray(RGB).convert(mode).save(tmp_path / name, lossless=True)
    np.testing.assert_array_equal(read_image(tmp_path / name), RGB)


@pytest.mark.parametrize("mode", ["L", "LA", "P"])
def test_grey_and_palette_give_the_plain_picture(tmp_path, mode):
    Image.fromarray(GRAY).convert(mode).save(tmp_path / "a.png")
    np.testing.assert_array_equal(read_image(tmp_path / "a.png"), np.dstack([GRAY] * 3))


def save_turned(path, upright):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(upright)).save(path, exif=exif)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
def test_exif_orientation(tmp_path, name):
    save_turned(tmp_path / name, GRAY)
    rgb, size, _ = read_reduced(tmp_path / name, None)
    assert size == (60, 40) and np.abs(rgb[..., 0] - GRAY.astype(int)).mean() < 3


@pytest.mark.parametrize("saved", ["upright", "as stored", "with its own tag", "larger", "ones", "transparent"])
def test_a_mask_follows_its_turned_picture(tmp_path, saved):
    mask = np.zeros((40, 60), np.uint8)
    mask[5:15, 30:55] = 255
    forms = {
        "as stored": np.rot90(mask),
        "larger": np.kron(mask, np.ones((3, 3), np.uint8)),
        "ones": mask // np.uint16(255),
    }
    forms["transparent"] = np.dstack([np.full_like(mask, 200)] * 3 + [mask])
    if saved == "with its own tag":
        save_turned(tmp_path / "m.png", mask)
    else:
        Image.fromarray(forms.get(saved, mask)).save(tmp_path / "m.png")
    found = read_annotation(Entry("a.jpg", "", None, "", mask=str(tmp_path / "m.png")), (60, 40), (60, 40), 6)
    np.testing.assert_array_equal(found.mask, mask)
    assert found.boxes == [[30, 5, 25, 10]]


def test_a_mask_of_another_shape_is_refused(tmp_path):
    Image.new("L", (50, 50)).save(tmp_path / "m.png")
    with pytest.raises(InputError, match="is 50×50, but its picture is 60×40"):
        read_annotation(Entry("a.jpg", "", None, "", mask=str(tmp_path / "m.png")), (60, 40), (60, 40), 1)


@pytest.mark.parametrize("kept", [0, 0.5, 0.9])
@pytest.mark.parametrize("longest", [None, 16])
def test_a_truncated_jpeg_is_an_error(tmp_path, kept, longest):
    buffer = io.BytesIO()
    Image.fromarray(blurred_noise((200, 200))).save(buffer, "JPEG")
    (tmp_path / "a.jpg").write_bytes(buffer.getvalue()[: int(kept * buffer.tell())])
    with pytest.raises(InputError, match=r"a\.jpg"):
        read_reduced(tmp_path / "a.jpg", longest)


@pytest.mark.parametrize("side", [9000, 60000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0), b"IDAT"]
    body = b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + body)
    with pytest.raises(InputError, match="limit of 80,000,000"):
        read_image(tmp_path / "a.png")


def test_a_large_jpeg_is_reduced_faithfully(tmp_path):
    small = blurred_noise((427, 640), 4)
    save_turned(tmp_path / "a.jpg", cv2.resize(small, (6000, 4000)))
    rgb, size, _ = read_reduced(tmp_path / "a.jpg", 640)
    assert size == (6000, 4000) and np.abs(rgb[..., 0] - small.astype(int)).mean() < 1.5
