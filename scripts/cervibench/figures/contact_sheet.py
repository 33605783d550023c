"""Some of a data set's pictures as they were read, with their masks and boxes drawn on."""

import cv2
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cervibench.arrays import Array
from cervibench.datasets.dataset import Dataset
from cervibench.figures import charts
from cervibench.images import resize
from cervibench.segment.regions import CYTOPLASM, EXPERT_COLOUR, FOUND_COLOUR, REGION, overlay
from cervibench.specs import EXPERT, ORIGINAL

ROWS, COLUMNS, SIDE = 7, 6, 240
CYTOPLASM_COLOUR, TINT = (255, 255, 255), 0.25


def contact_sheet(data: Dataset) -> Figure:
    chosen = _chosen(data.samples)
    cells = [
        (
            f"{row.image[:40]}\n{row.label[:20]}, patient {row.patient[:20]}",
            _drawn(data, row.image, row.masked, row.boxes),
        )
        for row in chosen.itertuples()
    ]
    figure = charts.gallery([cells[start : start + COLUMNS] for start in range(0, len(cells), COLUMNS)])
    legend = "Blue: the region. White: cytoplasm. Yellow: boxes."
    figure.suptitle(
        "\n".join([f"{data.name}: {len(cells)} of {len(data.samples):,} images. {legend}", *data.summary.marks])
    )
    figure.set_figheight(figure.get_figheight() + 0.2 * (1 + len(data.summary.marks)))
    return figure


def _chosen(samples: pd.DataFrame) -> pd.DataFrame:
    """In turn from each label, with an annotation and without."""
    shuffled = samples.sample(frac=1, random_state=0)
    turn = shuffled.groupby(["label", shuffled["boxes"].map(len) > 0]).cumcount()
    return shuffled.loc[turn.sort_values(kind="stable").index[: ROWS * COLUMNS]].sort_values(["label", "image"])


def _drawn(data: Dataset, image: str, masked: bool, boxes: Array) -> Array:
    picture = data.picture(ORIGINAL, image)
    factor = SIDE / max(picture.shape[:2])
    size = [max(1, round(side * factor)) for side in picture.shape[1::-1]]
    drawn = resize(picture, *size).copy()
    if masked:
        mask = cv2.resize(data.picture(EXPERT, image), size, interpolation=cv2.INTER_NEAREST_EXACT)
        drawn[mask == REGION] = (1 - TINT) * drawn[mask == REGION] + TINT * np.array(EXPERT_COLOUR)
        drawn = overlay(overlay(drawn, mask == CYTOPLASM, CYTOPLASM_COLOUR), mask == REGION, EXPERT_COLOUR)
    for box in boxes:
        cv2.rectangle(drawn, np.rint(box * factor).astype(int), FOUND_COLOUR, 2)
    return drawn
