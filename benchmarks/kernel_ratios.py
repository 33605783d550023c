"""Time each kernel beside its peer on one thread, check that the values agree, and print the ratios."""

import os

os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"], "1"))

import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage
from skimage.transform import frt2

import peers
from cervibench.features import glcm, glrlm, lbp
from cervibench.features.spectra import all_spectra
from cervibench.models.anfis import ANFISRegressor
from cervibench.models.network import FeedForward
from cervibench.preprocess import ahe, denoise, finite_radon, register
from timing import picture, row

SIZES = [(96, 80), (640, 480)] + ([] if "--quick" in sys.argv else [(6000, 4000)])


def seconds(work: Callable[[], Any]) -> float:
    """The best of as many runs as fit in 0.4 s."""
    times: list[float] = []
    while sum(times) < 0.4:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def ratio(ours: Callable[[], Any], theirs: Callable[[], Any]) -> str:
    own = seconds(ours)
    return f"{seconds(theirs) / own:.1f}× ({1000 * own:.3g} ms)"


def check_values() -> None:
    """scikit-image's LBP samples a circle and its equaliser has another formula, so those two cannot agree."""
    gray = picture(640, 480, noisy=True)
    ours, theirs = glcm(gray), peers.glcm(gray)
    np.testing.assert_allclose([ours[k] for k in ("contrast", "correlation", "energy")], list(theirs.values())[:3])
    np.testing.assert_allclose(denoise(gray), peers.denoise(gray), atol=0.6)
    np.testing.assert_array_equal(finite_radon(gray[:257, :257]), frt2(gray[:257, :257].astype(int)))
    turned = ndimage.rotate(gray, 12, reshape=False, order=1)
    np.testing.assert_allclose([register(turned, gray).angle, peers.register(turned, gray)], -12, atol=0.5)
    if not peers.HAS_NYXUS:
        return

    # Nyxus bins from 0 to the maximum. These values fall in the same bins under both rules.
    stepped = np.clip(gray // 32 * 32 + 1, 0, 255).astype(np.uint8)
    stepped[0, 0] = 255
    runs = peers.nyxus_features(stepped, "GLRLM")[["GLRLM_SRE_AVE", "GLRLM_LRE_AVE"]].to_numpy()[0]
    np.testing.assert_allclose(list(glrlm(stepped, 64).values())[:2], runs, rtol=1e-3)


def pictures() -> None:
    cases: list[tuple[str, str, float, Any, Any]] = [
        ("LBP histogram", "scikit-image", 50, lbp, peers.lbp),
        ("All five spectra", "scikit-image's LBP alone", 12, all_spectra, peers.lbp),
        ("GLCM, 64 levels", "Nyxus", 10, partial(glcm, levels=64), partial(peers.nyxus_features, group="GLCM")),
        ("GLCM, 256 levels", "scikit-image", 8, glcm, peers.glcm),
        ("GLRLM, 64 levels", "Nyxus", 12, partial(glrlm, levels=64), partial(peers.nyxus_features, group="GLRLM")),
        ("AHE, eight anchors", "`rank.equalize`", 10, ahe, peers.equalize),
        ("Registration", "scikit-image", 3, lambda g: register(g, g), lambda g: peers.register(g, g)),
        ("Denoising", "`denoise_wavelet`", 1.5, denoise, peers.denoise),
    ]
    grays = {
        f"{w}×{h} {'noisy' if noisy else 'smooth'}": picture(w, h, noisy) for w, h in SIZES for noisy in (False, True)
    }
    row("Kernel", "Peer", "Target", *grays)
    row(*["---"] * (3 + len(grays)))
    for name, peer, target, ours, theirs in cases:
        if peer == "Nyxus" and not peers.HAS_NYXUS:
            row(name, peer, f"{target}×", *["not installed"] * len(grays))
            continue
        row(name, peer, f"{target}×", *(ratio(partial(ours, gray), partial(theirs, gray)) for gray in grays.values()))


def others() -> None:
    from anfis_toolbox import ANFISRegressor as Toolbox

    print()
    row("Kernel", "Peer", "Target", "Measured", "Agreement")
    row(*["---"] * 5)
    for prime in (31, 127, 257, 263, 521, 1021):
        square = picture(prime, prime, noisy=True)
        speed = ratio(partial(finite_radon, square), partial(frt2, square.astype(int)))
        row(f"Finite Radon, {prime}×{prime}", "`frt2`", "200×", speed, "equal")

    rng = np.random.default_rng(0)
    train, test = rng.uniform(-2, 2, (2, 700, 3))
    wanted, truth = (np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2] for X in (train, test))
    ours, theirs = (
        ANFISRegressor(8, 20, ridge=1e-6, random_state=0),
        Toolbox(n_mfs=2, epochs=20, optimizer="hybrid", random_state=0),
    )
    speed = ratio(lambda: ours.fit(train, wanted), lambda: theirs.fit(train, wanted))
    errors = [np.sqrt(np.mean((model.predict(test).ravel() - truth) ** 2)) for model in (ours, theirs)]
    row(
        "ANFIS, 8 rules, 20 epochs",
        "anfis-toolbox",
        "3×",
        speed,
        f"test RMSE {errors[0]:.3f}; the peer's {errors[1]:.3f}",
    )

    shapes = [(256, 1), (32, 3), (9, 5), (18, 3), (512, 1)]
    work = [(rng.normal(size=(n, width)), np.arange(n), depth) for width, depth in shapes for n in (20, 20, 20, 60)]
    peers.network(*work[0], 1, 1e-5)
    speed = ratio(
        lambda: [FeedForward(depth, None, 200, 1e-5).fit(X, y) for X, y, depth in work],
        lambda: [peers.network(X, y, depth, 200, 1e-5) for X, y, depth in work],
    )
    row("The spectra study's 20 networks, 200 epochs", "a plain PyTorch loop", "3×", speed, "in `tests/test_models.py`")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    check_values()
    pictures()
    others()
