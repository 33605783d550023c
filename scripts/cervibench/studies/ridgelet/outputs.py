"""Tables 2 to 4, per image and per pixel, the chart of Figure 9, and the galleries of Figures 3, 7 and 8."""

import pandas as pd

from cervibench.images import to_gray
from cervibench.preprocess.equalization import ANCHORS, ahe
from cervibench.report import charts
from cervibench.studies.findings import Finding, Study
from cervibench.studies.ridgelet.methods import ABLATION


def write(study: Study) -> dict[str, Finding]:
    findings = {}
    for features, (method, _) in ABLATION.items():
        findings[f"{features}, per image"] = findings["per image"] = study.finding(method)
        findings[f"{features}, per pixel"] = findings["per pixel"] = study.per_pixel(method)

    accuracies = [[side["accuracy"].value for side in findings[f"{features}, per image"][:2]] for features in ABLATION]
    figure, (axes,) = charts.panels(1, 1, 6.5, 3)
    charts.bars(axes, pd.DataFrame(accuracies, list(ABLATION), ["as_published", "leak_free"]), "Accuracy per image")
    study.folio.figure("figure_9", figure, "Figure 9: the features added one kind at a time.")

    if not study.folio.anonymous:
        examples = study.examples(2)
        gray = to_gray(study.data.picture("original", examples[-1][0]))
        cells = [(anchor, ahe(gray, study.settings["window"], [anchor])) for anchor in ANCHORS]
        grid = charts.gallery(
            [[("grey", gray), *cells[:4]], [*cells[4:], ("their maximum", ahe(gray, study.settings["window"]))]]
        )
        study.folio.figure("figure_3", grid, "Figure 3: the eight equalised pictures, and the enhanced picture.")
        steps = ("original", "ahe", "coefficients", "bright_lesion", "bright_lesion_overlay")
        figure = charts.gallery([study.gallery_row(image, label, steps) for image, label in examples])
        study.folio.figure(
            "figures_7_8", figure, "Figures 7 and 8: images at random. Yellow is found and blue is the expert's."
        )
    return findings
