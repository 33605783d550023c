"""Tables 2 to 4, per image and per pixel, the chart of Figure 9, and the galleries of Figures 3, 7 and 8."""

import pandas as pd

from cervibench.figures import charts
from cervibench.images import to_gray
from cervibench.preprocess.equalization import ANCHORS, ahe
from cervibench.studies.results import Finding, StudyResults
from cervibench.studies.ridgelet.study import ABLATION, Ridgelet


def write(study: StudyResults[Ridgelet]) -> dict[str, Finding]:
    findings = {}
    for row in ABLATION:
        findings[f"{row.title}, per image"] = study.finding(row.method)
        findings[f"{row.title}, per pixel"] = study.per_pixel(row.method, "ridgelet_threshold")
    for unit in ("per image", "per pixel"):
        findings[unit] = findings[f"{ABLATION[-1].title}, {unit}"]

    _figure_9(study, {row.title: findings[f"{row.title}, per image"] for row in ABLATION})
    if not study.page.anonymous:
        examples = study.examples(2)
        _figure_3(study, examples[-1][0])
        _figures_7_8(study, examples)
    return findings


def _figure_9(study: StudyResults[Ridgelet], rows: dict[str, Finding]) -> None:
    accuracies = [(row.as_published["accuracy"].value, row.leak_free["accuracy"].value) for row in rows.values()]
    figure, (axes,) = charts.panels(1, 1, 6.5, 3)
    charts.bars(axes, pd.DataFrame(accuracies, list(rows), ["as_published", "leak_free"]), "Accuracy per image")
    study.page.figure("figure_9", figure, "Figure 9: the features added one kind at a time.")


def _figure_3(study: StudyResults[Ridgelet], image: str) -> None:
    gray, window = to_gray(study.data.picture("original", image)), study.settings.window
    cells = [(anchor, ahe(gray, window, [anchor])) for anchor in ANCHORS]
    figure = charts.gallery([[("grey", gray), *cells[:4]], [*cells[4:], ("their maximum", ahe(gray, window))]])
    study.page.figure("figure_3", figure, "Figure 3: the eight equalised pictures, and the enhanced picture.")


def _figures_7_8(study: StudyResults[Ridgelet], examples: list[tuple[str, str]]) -> None:
    steps = ("original", "ahe", "coefficients", "bright_lesion", "bright_lesion_overlay")
    figure = charts.gallery([study.gallery_row(image, label, steps) for image, label in examples])
    caption = "Figures 7 and 8: images at random. Yellow is found and blue is the expert's."
    study.page.figure("figures_7_8", figure, caption)
