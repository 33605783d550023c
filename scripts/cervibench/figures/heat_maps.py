"""Pictures beside their heat maps."""

from collections.abc import Mapping

import cv2
import numpy as np
from matplotlib.figure import Figure

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.evaluate.occlusion import HeatMap
from cervibench.figures import charts
from cervibench.images import to_gray
from cervibench.specs import ORIGINAL, Task

FOR, AGAINST = (213, 94, 0), (0, 114, 178)
LEAST_SCALE = 1.0  # in log-odds, so that a map of next to nothing looks so
PAIRS_IN_A_ROW = 2
LEGEND = "Covering an orange part lowers the score of the class that was called, and covering a blue part raises it."


def heat_gallery(data: Dataset, task: Task, maps: Mapping[str, HeatMap], unit: str = "patient") -> Figure:
    samples = data.samples.set_index("image")
    cells = []
    for image, (heat, scores) in maps.items():
        picture = data.picture(ORIGINAL, image)
        called = f"predicted: {task.classes[scores.argmax()]} ({scores.max():.2f})"
        cells.append((f"{image}\n{unit} {samples['patient'][image]}\ntruth: {samples[task.column][image]}", picture))
        cells.append((f"{called}\nlog-odds move up to {np.abs(heat).max():.1f}", tinted(picture, heat)))
    per_row = 2 * PAIRS_IN_A_ROW
    return charts.gallery([cells[start : start + per_row] for start in range(0, len(cells), per_row)])


def tinted(rgb: Array, heat: Array) -> Array:
    smooth = cv2.resize(heat / max(np.abs(heat).max(), LEAST_SCALE), rgb.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    strength = 0.75 * np.abs(smooth).clip(0, 1)[..., None]
    colour = np.where(smooth[..., None] > 0, FOR, AGAINST)
    return np.rint((1 - strength) * to_gray(rgb)[..., None] + strength * colour).astype(np.uint8)
