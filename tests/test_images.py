"""Pictures as users really save them."""

import io
import struct
import zlib

import cv2
import numpy as np
import pydicom
import pytest
import tifffile
from PIL import Image

from cervibench import read_image
from cervibench.datasets.annotation import read_annotation
from cervibench.datasets.listing import Conventions, Entry
from cervibench.decoding import decode
from cervibench.errors import InputError
from checking import check, own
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
    rgb, size, *_ = decode(tmp_path / name, None)
    assert size == (60, 40) and np.abs(rgb[..., 0] - GRAY.astype(int)).mean() < 3


def annotation(mask, turn):
    return read_annotation(Entry("a.jpg", "", None, "", mask=str(mask)), (60, 40), (60, 40), turn, Conventions())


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
    found = annotation(tmp_path / "m.png", turn=6)
    np.testing.assert_array_equal(found.mask, mask)
    assert found.boxes == [[30, 5, 25, 10]]


def test_a_mask_of_another_shape_is_refused(tmp_path):
    Image.new("L", (50, 50)).save(tmp_path / "m.png")
    with pytest.raises(InputError, match="is 50×50, but its picture is 60×40"):
        annotation(tmp_path / "m.png", turn=1)


@pytest.mark.parametrize("kept", [0, 0.5, 0.9])
@pytest.mark.parametrize("longest", [None, 16])
def test_a_truncated_jpeg_is_an_error(tmp_path, kept, longest):
    buffer = io.BytesIO()
    Image.fromarray(blurred_noise((200, 200))).save(buffer, "JPEG")
    (tmp_path / "a.jpg").write_bytes(buffer.getvalue()[: int(kept * buffer.tell())])
    with pytest.raises(InputError, match=r"a\.jpg"):
        decode(tmp_path / "a.jpg", longest)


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
    rgb, size, *_ = decode(tmp_path / "a.jpg", 640)
    assert size == (6000, 4000) and np.abs(rgb[..., 0] - small.astype(int)).mean() < 1.5


@pytest.mark.parametrize("name", ["a.heic", "a.avif", "a.jp2", "a.ppm", "a.jfif"])
def test_further_formats(tmp_path, name):
    Image.fromarray(GRAY).convert("RGB").save(tmp_path / name, quality=95)
    assert np.abs(read_image(tmp_path / name)[..., 0] - GRAY.astype(int)).mean() < 2


def test_a_phones_turned_heic_is_turned_once(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(GRAY)).convert("RGB").save(tmp_path / "a.heic", exif=exif.tobytes(), quality=95)
    assert np.abs(read_image(tmp_path / "a.heic")[..., 0] - GRAY.astype(int)).mean() < 2


@pytest.mark.parametrize("bits", [10, 12, 14])
@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_fewer_bits_stored_in_sixteen_keep_their_brightness(tmp_path, name, bits):
    cv2.imwrite(tmp_path / name, np.rint(RGB[..., ::-1] / 255 * (2**bits - 1)).astype(np.uint16))
    np.testing.assert_array_equal(read_image(tmp_path / name), RGB)


@pytest.mark.parametrize("upright", [GRAY, RGB], ids=["grey", "colour"])
def test_a_turned_tiff_of_sixteen_bits(tmp_path, upright):
    tifffile.imwrite(tmp_path / "a.tif", np.rot90(upright) * np.uint16(257), extratags=[(0x0112, "H", 1, 6)])
    found = decode(tmp_path / "a.tif", None)
    assert found.size == (60, 40) and (found.rgb == np.atleast_3d(upright)).all()


def test_a_dark_picture_keeps_its_cameras_depth(tmp_path):
    (tmp_path / "in/a").mkdir(parents=True)
    for name, picture in (("bright", GRAY), ("dark", blurred_noise((40, 60), seed=5) // 5)):
        cv2.imwrite(tmp_path / f"in/a/{name}.png", np.rint(picture / 255 * 4095).astype(np.uint16))
    data = check(tmp_path / "out", own("folder", tmp_path / "in"))
    np.testing.assert_array_equal(data.picture("original", "dark")[..., 0], picture)


def save_dicom(path, pixels, kind, bits):
    header = pydicom.Dataset()
    header.PatientName, header.PatientID, header.PatientBirthDate = "Secret^Name", "Secret-4711", "19710203"
    header.SOPClassUID = pydicom.uid.VLPhotographicImageStorage
    header.set_pixel_data(pixels, kind, bits)
    header.save_as(path, enforce_file_format=True)


@pytest.mark.parametrize(
    ("pixels", "kind", "bits", "expected"),
    [
        (RGB, "RGB", 8, RGB),
        (np.asarray(Image.fromarray(RGB).convert("YCbCr")), "YBR_FULL", 8, RGB),
        (np.stack([RGB, RGB // 2]), "RGB", 8, RGB),
        (np.rint(GRAY / 255 * 4095).astype(np.uint16), "MONOCHROME2", 12, GRAY),
        (255 - GRAY, "MONOCHROME1", 8, GRAY),
    ],
    ids=["RGB", "YBR", "two frames", "12 bits", "inverted"],
)
def test_dicom(tmp_path, pixels, kind, bits, expected):
    save_dicom(tmp_path / "IM0001", pixels, kind, bits)
    assert np.abs(read_image(tmp_path / "IM0001") - np.atleast_3d(expected).astype(int)).max() <= 3


def test_no_detail_of_a_dicom_header_reaches_the_results(tmp_path):
    (tmp_path / "in/a").mkdir(parents=True)
    for name in ("whole", "cut.dcm"):
        save_dicom(tmp_path / "in/a" / name, RGB, "RGB", 8)
    (tmp_path / "in/a/cut.dcm").write_bytes((tmp_path / "in/a/whole").read_bytes()[:3000])
    data = check(tmp_path / "out", own("folder", tmp_path / "in"), exclude_unreadable=True)
    assert (len(data.samples), len(data.summary.excluded)) == (1, 1)
    written = b"".join(path.read_bytes() for path in (tmp_path / "out").rglob("*.*")) + data.samples.to_csv().encode()
    assert b"Secret" not in written and b"19710203" not in written


def test_further_pages_are_counted(tmp_path):
    Image.fromarray(RGB).save(tmp_path / "a.tif", save_all=True, append_images=[Image.fromarray(GRAY)] * 2)
    found = decode(tmp_path / "a.tif", None)
    assert found.pages == 3 and (found.rgb == RGB).all()
