"""Table 1, the spread over the draws, the gallery of Figures 4 and 5, and the two confusion matrices of Figure 6."""

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.figures import charts, curves
from cervibench.segment.regions import centred_window, overlay
from cervibench.studies.glcm.study import ITEMS, NAMED_WINNER, Glcm
from cervibench.studies.results import AS_PUBLISHED_TITLE, UNSEEN_TITLE, Finding, StudyResults

WINNERS = ("SVM, cluster shade", "k-NN, entropy")
WINDOW_COLOUR = (213, 94, 0)


def write(study: StudyResults[Glcm]) -> dict[str, Finding]:
    findings = {item: study.per_image(method) for item, method in ITEMS.items()}
    _spread(study, findings)
    if not study.page.anonymous:
        _figures_4_5(study)
    _figure_6(study)
    return findings | {"nucleus": study.per_pixel(NAMED_WINNER, "glcm_threshold", if_positive=False)}


def _spread(study: StudyResults[Glcm], findings: dict[str, Finding]) -> None:
    rows = []
    for item, finding in findings.items():
        ours = study.closest(item)
        rows.append((item, *ours["accuracy"], ours["balanced_accuracy"].value, finding.leak_free["accuracy"].value))
    columns = ["item", "as_published", "2.5% of draws", "97.5% of draws", "balanced accuracy", "leak_free"]

    cells = 2 * np.sum(study.as_published("glcm_best").repeat == 0)
    caption = (
        f"Accuracy over {study.settings.draws} draws of {cells} cells; the majority rate is "
        f"{study.closest(WINNERS[0])['majority'].value:.3f}. The best of the 16 is picked on the test half as "
        "published, and in the training fold for unseen patients."
    )
    study.page.table("spread", pd.DataFrame(rows, columns=columns), caption)


def _figures_4_5(study: StudyResults[Glcm]) -> None:
    rows = [_steps(study, image, title) for image, title in study.examples(2)]
    caption = "Figures 4 and 5: cells at random. Yellow is the nucleus found, blue the expert's, and red the region."
    study.page.figure("figures_4_5", charts.gallery(rows), caption)


def _steps(study: StudyResults[Glcm], image: str, title: str) -> list[tuple[str, Array]]:
    nucleus, side = study.data.picture("nucleus", image), study.settings.region
    window = np.full(nucleus.shape, study.settings.region_from != "crop")
    window[centred_window(nucleus > 0, side)] = True
    # With a margin, so that the window's edge is drawn where it lies on the frame too.
    outlines = np.pad(study.with_expert("nucleus_overlay", image), ((1, 1), (1, 1), (0, 0)), mode="edge")
    return [
        (title, study.data.picture("original", image)),
        ("denoised", study.data.picture("denoised", image)),
        ("nucleus", nucleus),
        (f"outlines, and the {side}×{side} region", overlay(outlines, np.pad(window, 1), WINDOW_COLOUR)),
    ]


def _figure_6(study: StudyResults[Glcm]) -> None:
    figure, axes = charts.panels(2, 2, 4.2, 3.2)
    for column, item in enumerate(WINNERS):
        curves.confusion(axes[column], study.as_published(ITEMS[item]), f"{AS_PUBLISHED_TITLE}: {item}")
        curves.confusion(axes[2 + column], study.leak_free(ITEMS[item]), f"{UNSEEN_TITLE}: {item}")
    caption = "Figure 6: the paper's two named winners. Counts are means over draws or repeats."
    study.page.figure("figure_6", figure, caption)
