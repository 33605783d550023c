"""Generated pictures for the tests."""

import numpy as np
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage


@st.composite
def small_grays(draw, minimum=3):
    """Few distinct values make ties, flat windows and long runs common."""
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    values = rng.choice(256, draw(st.sampled_from([1, 2, 4, 256])), replace=False)
    shape = draw(st.tuples(st.integers(minimum, 14), st.integers(minimum, 40)))
    return rng.choice(values, shape).astype(np.uint8)


def blurred_noise(shape, sigma=2, seed=0):
    field = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), sigma)
    return np.clip(128 + 40 * field / field.std(), 0, 255).astype(np.uint8)


def save_picture(path, seed, size=(120, 90), **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture = Image.fromarray(blurred_noise((90, 120), 2, seed)).resize(size, Image.Resampling.LANCZOS)
    picture.convert("RGB").save(path, **options)


def windows(gray):
    return np.lib.stride_tricks.sliding_window_view(gray.astype(int), (3, 3)).reshape(-1, 3, 3)
