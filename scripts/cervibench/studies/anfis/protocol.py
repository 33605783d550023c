"""As published, by our reading: the paper states no split and scores all 50 images, so it fits the same 50.

Its images are not public, so 35 and 15 of ours are drawn, again and again.
"""

import numpy as np

from cervibench.evaluate.protocols import Split
from cervibench.studies.anfis import sizes
from cervibench.studies.anfis.study import CLASSES, Anfis
from cervibench.studies.measures import each_draw, pixel_metrics
from cervibench.studies.published_run import Measured, PublishedRun, Setup

NOT_COMPARABLE = "per pixel: images with a mask only, and the method looks for dark cancers, not white lesions"


def run(setup: Setup[Anfis]) -> PublishedRun:
    found = setup.predict("anfis", [_split(setup, draw) for draw in range(setup.settings.draws)])
    measured = {"per image": Measured(setup.per_image(found))}
    if lesions := setup.outlined("anfis_threshold"):
        measured["per pixel"] = Measured(pixel_metrics(found, lesions, each_draw), NOT_COMPARABLE)

    masks = setup.data.inputs.of(setup.methods["anfis_threshold"], setup.data.samples["image"])[:, 0]
    values = sizes.of_each_image(setup.data, setup.methods["anfis"], masks)
    for label, item in enumerate(CLASSES):
        of_class = found.where(found.truth == label)
        means = {name: each_draw(of_class).mean(column.to_numpy()[of_class.rows]) for name, column in values.items()}
        measured[item] = Measured(means, sizes.NOTE)

    on_training_images = setup.settings.scored_on == "training"
    return PublishedRun(predictions={"anfis": found}, measured=measured, on_training_images=on_training_images)


def _split(setup: Setup[Anfis], draw: int) -> Split:
    if setup.settings.scored_on == "training":
        rows = np.concatenate(setup.draw(setup.settings.images, draw))
        return setup.split(train=rows, test=rows, repeat=draw)

    halves = [np.array_split(rows, 2) for rows in setup.draw([2 * count for count in setup.settings.images], draw)]
    train, test = map(np.concatenate, zip(*halves))
    return setup.split(train, test, repeat=draw)
