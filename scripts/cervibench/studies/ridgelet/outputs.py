"""Tables 2 to 4, per pixel and per image, and Figures 3 and 6 to 9."""

import numpy as np
import pandas as pd

from cervibench.arrays import Array
from cervibench.features.moments import from_legendre_moments, legendre_moments
from cervibench.figures import charts
from cervibench.images import to_gray
from cervibench.preprocess.equalization import ANCHORS, ahe
from cervibench.segment.morphology import thresholded
from cervibench.studies.results import AS_PUBLISHED_TITLE, UNSEEN_TITLE, Finding, StudyResults
from cervibench.studies.ridgelet.enhancement import enhance
from cervibench.studies.ridgelet.study import ABLATION, Ridgelet, with_whole_method

DETAIL = 64  # pixels a side


def write(study: StudyResults[Ridgelet]) -> dict[str, Finding]:
    findings = {}
    for row in ABLATION:
        findings[f"{row.title}, per image"] = study.per_image(row.method)
        findings[f"{row.title}, per pixel"] = study.per_pixel(row.method, "ridgelet_threshold")

    if not study.page.anonymous:
        examples = study.examples(2)
        gray = to_gray(study.data.picture("original", examples[-1][0]))
        _figure_3(study, gray)
        _enhancements(study, gray)
        _figure_6(study, examples[-1][0])
        _figures_7_8(study, examples)
    _figure_9(study, findings)
    return with_whole_method(findings)


def _figure_3(study: StudyResults[Ridgelet], gray: Array) -> None:
    """Shrunk to a gallery's size, the whole picture would average to an even white."""
    top, left = (max(side - DETAIL, 0) // 2 for side in gray.shape)
    centre, window = np.s_[top : top + DETAIL, left : left + DETAIL], study.settings.window
    anchored = [(anchor, ahe(gray, window, [anchor])[centre]) for anchor in ANCHORS]
    enhanced = ahe(gray, window)
    rows = [[("grey", gray[centre]), *anchored[:4]], [*anchored[4:], ("their maximum", enhanced[centre])]]
    caption = (
        f"Figure 3: the central {DETAIL}×{DETAIL} pixels of the eight equalised pictures, and of the enhanced one. "
        f"Taken literally, the paper's maximum turns {np.mean(enhanced == 255):.0%} of this picture's pixels white."
    )
    study.page.figure("figure_3", charts.gallery(rows), caption)


def _enhancements(study: StudyResults[Ridgelet], gray: Array) -> None:
    cells = [
        ("no equalisation", gray),
        ("global equalisation", enhance(gray, "global", 0)),
        ("AHE, 15×15 window", enhance(gray, "ahe", 15)),
        ("AHE, 3×3 window, as stated", enhance(gray, "ahe", 3)),
    ]
    cells = [(f"{title}\n{np.mean(picture == 255):.0%} white", picture) for title, picture in cells]
    study.page.figure("enhancements", charts.gallery([cells]), "One picture under each reading of the enhancement.")


def _figure_6(study: StudyResults[Ridgelet], image: str) -> None:
    order, cells = study.settings.moment_order, []
    for title, step in (("grey picture", "original"), ("enhanced picture", "ahe")):
        picture = study.data.picture(step, image)
        gray = to_gray(picture) if picture.ndim == 3 else picture
        described = from_legendre_moments(legendre_moments(gray, order), order, gray.shape)
        stretched = (described - described.min()) / max(np.ptp(described), 1e-9)
        cells.append((f"moments of the {title}", np.rint(255 * stretched).astype(np.uint8)))
    cells.append(("ridgelet coefficients", study.data.picture("coefficients", image)))
    caption = (
        f"Figure 6: what the Legendre moments to order {order} keep of a picture, stretched from black to white; "
        "and its ridgelet coefficients, a row for each direction."
    )
    study.page.figure("figure_6", charts.gallery([cells]), caption)


def _figures_7_8(study: StudyResults[Ridgelet], examples: list[tuple[str, str]]) -> None:
    rows = []
    for image, title in examples:
        rgb = study.data.picture("original", image)
        region = study.data.picture("bright_lesion", image) > 0
        binary = thresholded(to_gray(rgb), study.settings.sigma) * np.uint8(255)
        outlines = study.with_expert("bright_lesion_overlay", image)
        rows.append(
            [
                (title, rgb),
                ("binary", binary),
                ("region of interest", rgb * region[..., None]),
                ("outlines", outlines),
            ]
        )
    caption = "Figures 7 and 8: images at random. Yellow is found and blue is the expert's."
    study.page.figure("figures_7_8", charts.gallery(rows), caption)


def _figure_9(study: StudyResults[Ridgelet], findings: dict[str, Finding]) -> None:
    units = ["per pixel", "per image"] if study.mask_scorer else ["per image"]
    figure, cells = charts.panels(1, len(units), 5, 3.1)
    for axes, unit in zip(cells, units):
        accuracies = {}
        for row in ABLATION:
            item, added = f"{row.title}, {unit}", "".join(row.title.rpartition("+")[1:])
            accuracies[added] = (study.closest(item)["accuracy"].value, findings[item].leak_free["accuracy"].value)
        charts.bars(axes, pd.DataFrame(accuracies, [AS_PUBLISHED_TITLE, UNSEEN_TITLE]).T, f"Accuracy {unit}")
    study.page.figure("figure_9", figure, "Figure 9: the features added one kind at a time.")
