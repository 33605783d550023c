"""Changed copies of a picture are linked, and different pictures in the same surroundings are not."""

import hashlib

import cv2
import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from cervibench.datasets import phantoms
from cervibench.datasets.copies import find_copies, merge
from cervibench.datasets.neighbours import CANDIDATES, candidates
from cervibench.datasets.signature import as_records, signature
from cervibench.decoding import read_image
from cervibench.images import resize
from pictures import blurred_noise


def photo(seed):
    return np.dstack([blurred_noise((96, 128), 1 + seed % 3, [seed, channel]) for channel in range(3)])


def phantom(draw, seed):
    rng = np.random.default_rng(seed)
    picture, _ = draw(rng.uniform(), rng, rng)
    return (picture + rng.normal(0, 3, picture.shape)).clip(0, 255).astype(np.uint8)


def different(each):
    cells = [phantom(phantoms.cell, seed) for seed in range(each)]
    cervices = [phantom(phantoms.cervix, seed) for seed in range(each)]
    return [*map(photo, range(each)), *cells, *cervices]


def links(pictures, read=None):
    pictures = list(map(np.ascontiguousarray, pictures))
    pixels = [f"{rgb.shape} {hashlib.sha256(rgb).hexdigest()}" for rgb in pictures]
    return find_copies(pixels, np.stack(list(map(signature, pictures))), read or pictures.__getitem__)


def each_with_its_copy(count):
    return [(i, count + i) for i in range(count)]


def resaved(rgb, quality=75):
    return cv2.imdecode(cv2.imencode(".jpg", rgb, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR)


def turned(rgb, degrees):
    height, width = rgb.shape[:2]
    return cv2.warpAffine(rgb, cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1), (width, height))


def trimmed(rgb):
    rows, columns = rgb.shape[0] // 10, rgb.shape[1] // 10
    return rgb[rows:-rows, columns:-columns]


def drawn_on(rgb):
    return cv2.circle(cv2.arrowedLine(rgb.copy(), (70, 10), (45, 40), (255, 255, 0), 2), (40, 50), 20, (0, 0, 0))


def padded(rgb, mode="constant", **options):
    return np.pad(rgb, ((40, 40), (25, 25), (0, 0)), mode, **options)


def round_field(rgb, softness=0.1):
    field = cv2.circle(np.zeros((128, 128)), (64, 64), 58, 1, -1)
    return (resize(rgb, 128, 128) * cv2.GaussianBlur(field, (0, 0), softness)[..., None]).astype(np.uint8)


def captioned(rgb):
    rgb = cv2.putText(
        resize(rgb, 160, 160).copy(), "CLINIC 2021", (4, 20), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (255,) * 3, 2
    )
    return cv2.circle(rgb, (138, 138), 14, (0, 0, 160), 4)


CHANGES = {
    "mirrored": np.fliplr,
    "quarter turn": np.rot90,
    "small turn": lambda rgb: turned(rgb, 8),
    "large turn": lambda rgb: turned(rgb, 130),
    "trimmed on one side": lambda rgb: rgb[:, rgb.shape[1] // 10 :],
    "trimmed on every side": trimmed,
    "re-saved": resaved,
    "drawn on": drawn_on,
    "halved": lambda rgb: resize(rgb, rgb.shape[1] // 2, rgb.shape[0] // 2),
    "stretched": lambda rgb: resize(rgb, 224, 224),
    "darkened": lambda rgb: rgb // 2,
    "padded": padded,
    "mirrored, trimmed and re-saved": lambda rgb: resaved(trimmed(np.flipud(rgb))),
}
SURROUNDINGS = {
    "none": lambda rgb: rgb,
    "black padding": padded,
    "white padding, re-saved": lambda rgb: resaved(padded(rgb, constant_values=255)),
    "repeated edge": lambda rgb: padded(rgb, "edge"),
    "frame": lambda rgb: padded(np.pad(rgb, ((4, 4), (4, 4), (0, 0))), constant_values=128),
    "round field": round_field,
    "soft round field": lambda rgb: round_field(rgb, softness=2),
    "caption and logo": captioned,
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_changed_copy_is_linked_to_its_original(change):
    originals = different(3)
    assert links([*originals, *map(change, originals)]) == each_with_its_copy(9)


@pytest.mark.parametrize("surround", SURROUNDINGS.values(), ids=SURROUNDINGS)
def test_shared_surroundings_link_nothing_and_hide_no_copy(surround):
    pictures = different(10)
    assert links(map(surround, [*pictures, np.fliplr(pictures[0])])) == [(0, 30)]


def test_an_arrow_on_a_smooth_picture_that_has_moved():
    rng = np.random.default_rng(0)
    smooth = blurred_noise((192, 256), 14)[..., None] + rng.normal(0, 2, (192, 256, 3))
    original = smooth.clip(0, 255).astype(np.uint8)
    assert links([original, photo(0), drawn_on(np.roll(original, 1, axis=0))]) == [(0, 2)]


def test_flat_and_tiny_pictures_are_linked_only_when_identical():
    rng = np.random.default_rng(0)
    shapes = [(3, 3), (3, 640), (640, 3), (8, 8), (16, 16), (16, 640)]
    flat = [np.full((*shape, 3), level, np.uint8) for shape in shapes for level in (0, 200)]
    noise = [rng.integers(0, 256, (*shape, 3), np.uint8) for shape in shapes * 2]
    pictures = [*flat, *noise, flat[0]]
    assert links(pictures) == [(0, 24)]
    assert links(flat) == links(noise[:1]) == []
    assert len({(vector.shape, vector.dtype) for vector in map(signature, pictures)}) == 1


def test_many_copies_make_one_group_and_each_is_read_few_times():
    """Each view has so many close copies that they are all of its first candidates."""
    views = [photo(1), trimmed(photo(1)), turned(photo(1), 40), drawn_on(photo(1))]
    pictures = [resaved(view, quality) for view in views for quality in range(60, 100)]
    reads = []

    def read(position):
        reads.append(position)
        return pictures[position]

    found = links(pictures, read)
    assert len(found) == len(pictures) - 1
    assert len(set(merge(list(map(str, range(len(pictures)))), found))) == 1
    assert len(reads) < 3 * len(pictures)


def test_candidates_grow_linearly_when_all_pictures_are_alike():
    records = as_records(np.stack([signature(photo(0))] * 1000))
    assert 999 <= len(candidates(records, np.arange(1000), np.arange(1000))) <= CANDIDATES * 1000


def test_the_number_of_threads_changes_nothing():
    originals = different(4)
    pictures = [*originals, *map(drawn_on, originals), *map(resaved, originals)]
    before = cv2.getNumThreads()
    results = []
    for threads in (1, 3):
        cv2.setNumThreads(threads)
        with threadpool_limits(threads):
            results.append(([signature(rgb).tobytes() for rgb in pictures], links(pictures)))
    cv2.setNumThreads(before)
    assert results[0] == results[1]


def test_real_photographs_in_a_round_field(shared):
    paths = [min((shared / f"data/AnnoCerv/dataset/Case {case}").glob("*.jpg")) for case in range(2, 14)]
    originals = list(map(read_image, paths))
    copies = [resaved(trimmed(np.fliplr(rgb))) for rgb in originals]
    assert links(map(round_field, [*originals, *copies])) == each_with_its_copy(12)
