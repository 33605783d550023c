"""The same work with other libraries, as a careful user would write it."""

from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
from skimage import feature, filters, registration, restoration, transform

HAS_NYXUS = find_spec("nyxus") is not None
ANGLES = np.radians([0, 45, 90, 135])
PROPERTIES = ("contrast", "correlation", "ASM", "homogeneity", "dissimilarity")


def lbp(gray: Any) -> Any:
    return np.bincount(feature.local_binary_pattern(gray, 8, 1).astype(np.uint8).ravel(), minlength=256) / gray.size


def glcm(gray: Any, angles: Any = ANGLES) -> dict[str, float]:
    matrices = feature.graycomatrix(gray, [1], angles, symmetric=True, normed=True)
    return {name: feature.graycoprops(matrices, name).mean() for name in PROPERTIES}


@cache
def _nyxus(group: str) -> Any:
    import nyxus

    return nyxus.Nyxus([f"*ALL_{group}*"], coarse_gray_depth=64, n_feature_calc_threads=1)


def nyxus_features(gray: Any, group: str) -> Any:
    return _nyxus(group).featurize(gray[None], np.ones((1, *gray.shape), np.uint8))


def equalize(gray: Any) -> Any:
    return filters.rank.equalize(gray, np.ones((3, 3), np.uint8))


def denoise(gray: Any) -> Any:
    return 255 * restoration.denoise_wavelet(gray, wavelet="sym4", wavelet_levels=2)


def register(moving: Any, reference: Any) -> float:
    """scikit-image's log-polar recipe, then its shift and the warp. Returns the angle."""
    radius, polars = min(moving.shape) // 4, []
    for gray in (reference, moving):
        windowed = filters.difference_of_gaussians(gray, 2, 10) * filters.window("hann", gray.shape)
        amplitude = np.abs(np.fft.fftshift(np.fft.fft2(windowed, (max(gray.shape),) * 2)))
        polar = transform.warp_polar(amplitude, radius=radius, output_shape=gray.shape, scaling="log", order=0)
        polars.append(polar[: len(gray) // 2])
    turn, stretch = registration.phase_cross_correlation(*polars, upsample_factor=10, normalization=None)[0]
    angle, scale = -turn * 360 / len(moving), np.exp(stretch * np.log(radius) / moving.shape[1])
    centre = transform.SimilarityTransform(translation=-np.array(moving.shape[::-1]) / 2)
    motion = centre + transform.SimilarityTransform(scale=scale, rotation=np.radians(angle)) + centre.inverse
    shift = registration.phase_cross_correlation(reference, transform.warp(moving, motion), upsample_factor=2)[0]
    transform.warp(moving, transform.SimilarityTransform(translation=-shift[::-1]) + motion)
    return angle


def network(X: Any, y: Any, hidden_layers: int, epochs: int, learning_rate: float) -> float:
    """A plain PyTorch loop. Returns the training accuracy."""
    import torch
    from torch import nn

    width, inputs, targets = X.shape[1], torch.tensor(X).float(), torch.eye(y.max() + 1)[y]
    hidden = [layer for _ in range(hidden_layers) for layer in (nn.Linear(width, width), nn.ReLU())]
    model = nn.Sequential(*hidden, nn.Linear(width, y.max() + 1), nn.Sigmoid())
    optimizer, loss = torch.optim.Adam(model.parameters(), learning_rate), nn.BCELoss()
    for _ in range(epochs):
        optimizer.zero_grad()
        loss(model(inputs), targets).backward()
        optimizer.step()
    return float(np.mean(model(inputs).argmax(dim=1).numpy() == y))


def feature_set(name: str, gray: Any, fastest: bool = False) -> Any:
    """The nearest that the peers come to one of our sets. They lack several of its features, which flatters them."""
    if name == "spectra":
        return lbp(gray)
    if name == "glcm":
        smooth = np.clip(denoise(gray), 0, 255).astype(np.uint8)
        return [filters.threshold_otsu(smooth), *glcm(smooth[215:265, 295:345], [0]).values()]
    if name == "anfis":
        return [register(gray, gray[::-1]), *glcm(gray, ANGLES[1:2]).values()]
    enhanced = equalize(gray)
    runs = nyxus_features(enhanced, "GLRLM").select_dtypes("number").to_numpy().ravel() if fastest and HAS_NYXUS else []
    return [*transform.frt2(transform.resize(enhanced, (257, 257), preserve_range=True).astype(int)).std(axis=1), *runs]
