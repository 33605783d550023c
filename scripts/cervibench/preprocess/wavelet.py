"""Wavelet denoising (the glcm study, step 2)."""

import cv2
import numpy as np
import pywt

from cervibench.arrays import Array, checked_gray

MEDIAN_OF_ABSOLUTE_NORMAL = 0.6744897501960817


def denoise(gray: Array, wavelet: str = "sym4", levels: int = 2) -> Array:
    """Soft BayesShrink (Chang, Yu and Vetterli, 2000): each detail band is shrunk by σ² / σ_signal.

    σ is the median absolute finest diagonal coefficient over 0.6745. A picture without noise comes back unchanged.
    """
    gray = checked_gray(gray)
    coarse = gray.astype(np.float32)
    details = []
    for _ in range(levels):
        shape = coarse.shape
        coarse, *bands = (band for half in pywt.dwt(coarse, wavelet) for band in pywt.dwt(cv2.transpose(half), wavelet))
        coarse = cv2.transpose(coarse)
        details.append((shape, bands))
    finest = np.abs(details[0][1][-1]).ravel()
    finest.partition(finest.size // 2)
    noise = (float(finest[finest.size // 2]) / MEDIAN_OF_ABSOLUTE_NORMAL) ** 2
    # PyWavelets is fast only along rows, so columns are transformed transposed, and the bands stay that way.
    for (height, width), bands in reversed(details):
        for band in bands:
            limit = noise / max(float(np.vdot(band, band)) / band.size - noise, 1e-12) ** 0.5
            band -= np.clip(band, -limit, limit)
        pairs = ((cv2.transpose(coarse), bands[0]), (bands[1], bands[2]))
        low, high = (cv2.transpose(pywt.idwt(*pair, wavelet)[:, :height]) for pair in pairs)
        coarse = pywt.idwt(low, high, wavelet)[:, :width]
    return cv2.convertScaleAbs(np.maximum(coarse, 0))
