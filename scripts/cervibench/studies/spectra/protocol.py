"""As published: each image is its own class, and the test images are the training images.

There is an experiment for each type alone and one for all together. They measure recognising a picture already seen.
"""

import numpy as np

from cervibench.arrays import Array
from cervibench.evaluate.predictions import Run
from cervibench.models.build import build
from cervibench.plan.settings import Settings
from cervibench.studies.published_run import Setup
from cervibench.studies.spectra.methods import DEPTHS, PROTOTYPES, SPECTRA, network


def run(setup: Setup) -> dict[str, Run]:
    settings, samples = setup.settings, setup.data.task(setup.task)
    types = setup.draw([settings["images_per_type"]] * (samples["truth"].max() + 1))
    experiments = {"": np.concatenate(types)} | {f"_type_{number}": rows for number, rows in enumerate(types, 1)}

    def recognise(spec: Settings, rows: Array, feature_set: str, learnt: str, shown: str) -> Run:
        images, own = samples["image"].iloc[rows].tolist(), np.arange(len(rows))
        model = build(spec, setup.seed).fit(setup.data.matrix({feature_set: [learnt]}, images), own)
        scores = model.predict_proba(setup.data.matrix({feature_set: [shown]}, images))
        return Run(samples.index[rows].to_numpy(), 0 * own, 0 * own, own, scores, np.array(images))

    runs = {}
    for name in SPECTRA:
        published = network(settings["hidden_layers"][name], **settings["as_published"])
        for suffix, rows in experiments.items():
            runs[f"spectra_prototype_{name}{suffix}"] = recognise(PROTOTYPES, rows, "sub_images", name, f"{name}_again")
            runs[f"spectra_network_{name}{suffix}"] = recognise(published, rows, "spectra", name, name)
        for depth in DEPTHS:
            ablated = network(depth, **settings["ablation"])
            runs[f"spectra_network_{name}_depth_{depth}"] = recognise(ablated, experiments[""], "spectra", name, name)
    return runs
