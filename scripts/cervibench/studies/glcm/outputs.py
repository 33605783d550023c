"""Table 1, the spread over the draws, the two confusion matrices of Figure 6, and the gallery of Figures 4 and 5."""

import numpy as np
import pandas as pd

from cervibench.evaluate.metrics import Estimate, Weights, classification
from cervibench.evaluate.predictions import Predictions
from cervibench.figures import charts
from cervibench.studies.glcm.study import FEATURES, NAMED_WINNER, Glcm
from cervibench.studies.results import Estimates, Finding, StudyResults

CLASSIFIERS = {"svm": "SVM", "knn": "k-NN"}
WINNERS = (NAMED_WINNER, "glcm_knn_entropy")


def write(study: StudyResults[Glcm]) -> dict[str, Finding]:
    items = {
        f"{name}, {feature.replace('_', ' ')}": f"glcm_{kind}_{feature}"
        for feature in FEATURES
        for kind, name in CLASSIFIERS.items()
    }
    items |= {f"{name}, all eight": f"glcm_{kind}_all" for kind, name in CLASSIFIERS.items()}
    items["best of the 16"] = "glcm_best"
    note = f"as_published: the mean of {study.settings.draws} draws"
    findings = {
        item: Finding(_over_draws(study.as_published(method)), study.leak_free_estimates(method), note)
        for item, method in items.items()
    }

    _spread(study, findings)
    _figure_6(study)
    if not study.page.anonymous:
        _figures_4_5(study)
    return findings


def _over_draws(run: Predictions) -> Estimates:
    """The mean over the draws, and the range of the middle 95% of them."""
    each = Weights(run.repeat, np.eye(run.repeat.max() + 1, dtype=np.uint8))
    metrics = classification(run.truth, run.scores[None], each, True)
    shown = ("accuracy", "sensitivity", "specificity")
    return {name: Estimate(metrics[name].mean(), *np.percentile(metrics[name], [2.5, 97.5])) for name in shown}


def _spread(study: StudyResults[Glcm], findings: dict[str, Finding]) -> None:
    rows = [
        (item, *found.as_published["accuracy"], found.leak_free["accuracy"].value) for item, found in findings.items()
    ]
    spread = pd.DataFrame(rows, columns=["item", "as_published", "2.5% of draws", "97.5% of draws", "leak_free"])
    cells = 2 * np.sum(study.as_published("glcm_best").repeat == 0)
    caption = (
        f"Accuracy over {study.settings.draws} draws of {cells} cells. "
        "The best of the 16 is picked on the test half under as_published, and in the training fold under leak_free."
    )
    study.page.table("spread", spread, caption)


def _figure_6(study: StudyResults[Glcm]) -> None:
    figure, axes = charts.panels(2, 2, 4.2, 3.2)
    for column, method in enumerate(WINNERS):
        charts.confusion(axes[column], study.as_published(method), f"{method}, as_published")
        charts.confusion(axes[2 + column], study.leak_free(method), f"{method}, leak_free")
    caption = "Figure 6: the paper's two named winners. Counts are means over draws or repeats."
    study.page.figure("figure_6", figure, caption)


def _figures_4_5(study: StudyResults[Glcm]) -> None:
    steps = ("original", "denoised", "nucleus", "nucleus_overlay")
    figure = charts.gallery([study.gallery_row(image, label, steps) for image, label in study.examples(2)])
    caption = "Figures 4 and 5: cells at random. Yellow is found and blue is the expert's."
    study.page.figure("figures_4_5", figure, caption)
