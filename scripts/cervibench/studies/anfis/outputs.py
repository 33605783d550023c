"""Tables 1 to 4, the fitted rules and memberships, and the galleries of Figures 3 to 5, 7 and 8."""

from dataclasses import replace

import cv2
import numpy as np
import pandas as pd

from cervibench.evaluate.examples import examples_of
from cervibench.evaluate.fitting import Fitter
from cervibench.evaluate.metrics import estimate
from cervibench.evaluate.predictions import Predictions
from cervibench.features.local_maps import grey_level_maps, trinary_maps
from cervibench.figures import charts
from cervibench.images import to_gray
from cervibench.studies.anfis.study import Anfis
from cervibench.studies.results import Estimates, Finding, StudyResults


def write(study: StudyResults[Anfis]) -> dict[str, Finding]:
    features, motions = study.data.inputs.table("anfis"), study.data.inputs.table("registered")
    measured = features.iloc[:, :4].join(study.data.inputs.table("dark_lesion")).loc[study.data.samples["image"]]

    def class_means(run: Predictions, label: int) -> Estimates:
        rows = run.rows[run.truth == label]
        return {name: estimate(study.weights(rows).mean(column.to_numpy()[rows])) for name, column in measured.items()}

    seen, unseen = study.as_published("anfis"), study.leak_free("anfis")
    reading = f"as_published fits and scores the same {len(seen.rows)} images, which is our reading"
    findings = {
        "per image": replace(study.finding("anfis"), note=reading),
        "per pixel": study.per_pixel("anfis", "anfis_threshold"),
    }
    units = "class means; our sizes are in pixels, the paper's in µm"
    for label, item in enumerate(("benign", "malignant")):
        findings[item] = Finding(class_means(seen, label), class_means(unseen, label), units)

    _registration_counts(study, motions)
    _rules(study, seen, list(features.columns))
    if not study.page.anonymous:
        examples = study.examples(2)
        _figure_3(study, motions)
        _figures_4_5(study, examples[-1][0])
        _figures_7_8(study, examples)
    return findings


def _registration_counts(study: StudyResults[Anfis], motions: pd.DataFrame) -> None:
    moved = int(motions["applied"].sum())
    counts = pd.DataFrame([{"images": len(motions), "registered": moved, "left as they are": len(motions) - moved}])
    study.page.table("registration", counts, "Registration. A weak correlation peak leaves an image as it is.")


def _rules(study: StudyResults[Anfis], run: Predictions, names: list[str]) -> None:
    method, rows = study.methods["anfis"], study.samples.index.get_indexer(run.rows)
    examples = examples_of(study.data, study.task, method)
    model = Fitter(study.seed).fit(method, examples, rows, examples.groups[rows])
    rules = pd.DataFrame(model.describe(names), columns=["if", f"then {study.task.classes[1]} is"])
    study.page.table("rules", rules, "The rules of the as_published model.", folded=True)

    centres, widths = model.premises()
    figure, cells = charts.panels(1, 4, 2.7, 2.3)
    for axes, name, centre, width in zip(cells, names, centres.T, widths.T):
        values = np.linspace((centre - 3 * width).min(), (centre + 3 * width).max(), 200)
        axes.plot(values, np.exp(-(((values[:, None] - centre) / width) ** 2) / 2))
        axes.set(xlabel=name, ylabel="membership")
        axes.locator_params(nbins=4)
    caption = "Each rule's memberships in the four GLCM features, in the as_published model."
    study.page.figure("memberships", figure, caption)


def _figure_3(study: StudyResults[Anfis], motions: pd.DataFrame) -> None:
    reference = study.data.summary.template("registered")
    assert reference
    moved = motions["confidence"].drop(reference.image).idxmax()
    cells = [
        ("reference", to_gray(study.data.picture("original", reference.image))),
        ("source", to_gray(study.data.picture("original", moved))),
        ("registered", study.data.picture("registered", moved)),
    ]
    outcome = "strong enough to use" if motions["applied"][moved] else "still too weak, so the image was left as it is"
    caption = f"Figure 3: the image with the strongest correlation peak, which was {outcome}."
    study.page.figure("figure_3", charts.gallery([cells]), caption)


def _figures_4_5(study: StudyResults[Anfis], image: str) -> None:
    gray = study.data.picture("registered", image)
    maps = grey_level_maps(gray) | trinary_maps(gray, study.settings.trinary_threshold)
    cells = [
        (name.replace("_", " "), cv2.equalizeHist(cv2.normalize(values, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)))
        for name, values in maps.items()
    ]
    caption = "Figures 4 and 5: the five grey-level maps and the two trinary pictures, equalised for display."
    study.page.figure("figures_4_5", charts.gallery([cells[:4], cells[4:]]), caption)


def _figures_7_8(study: StudyResults[Anfis], examples: list[tuple[str, str]]) -> None:
    steps = ("original", "dark_lesion", "dark_lesion_overlay")
    figure = charts.gallery([study.gallery_row(image, label, steps) for image, label in examples])
    caption = "Figures 7 and 8: images at random. Yellow is found and blue is the expert's."
    study.page.figure("figures_7_8", figure, caption)
