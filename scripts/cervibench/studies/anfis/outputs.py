"""Tables 1 to 4, the fitted rules and memberships, and the galleries of Figures 3 to 5, 7 and 8."""

import cv2
import numpy as np
import pandas as pd

from cervibench.evaluate.estimates import estimate
from cervibench.evaluate.examples import examples_of
from cervibench.evaluate.fitting import Fitter
from cervibench.features.local_maps import grey_level_maps, trinary_maps
from cervibench.figures import charts
from cervibench.images import to_gray
from cervibench.segment.morphology import dark_lesion
from cervibench.specs import Template
from cervibench.studies.anfis import sizes
from cervibench.studies.anfis.study import CLASSES, Anfis
from cervibench.studies.results import Finding, StudyResults, in_words


def write(study: StudyResults[Anfis]) -> dict[str, Finding]:
    findings = {"per image": study.per_image("anfis"), "per pixel": study.per_pixel("anfis", "anfis_threshold")}
    masks = (study.data.picture("dark_lesion", image) for image in study.data.samples["image"])
    values = sizes.of_each_image(study.data, study.methods["anfis"], masks)
    unseen = study.leak_free("anfis")
    for label, item in enumerate(CLASSES):
        run = unseen.where(unseen.truth == label)
        weights = study.weights(run)
        findings[item] = Finding(
            {name: estimate(weights.mean(each.to_numpy()[run.rows])) for name, each in values.items()}
        )

    motions = study.data.inputs.table("registered")
    motions["distance"] = np.hypot(motions["down"], motions["right"])
    _registration(study, motions)
    if not study.page.anonymous:
        examples = study.examples(2)
        _figure_3(study, motions)
        _figures_4_5(study, examples[-1][0])
        _figures_7_8(study, examples)
    _rules(study)
    return findings


def _registration(study: StudyResults[Anfis], motions: pd.DataFrame) -> None:
    row = {"images": len(motions), "moved": (motions["distance"] > 0).sum()}
    row |= {"median shift": motions["distance"].median(), "greatest shift": motions["distance"].max()}
    study.page.table("registration", pd.DataFrame([row]), "Registration, with shifts in pixels of the working picture.")


def _figure_3(study: StudyResults[Anfis], motions: pd.DataFrame) -> None:
    reference = study.data.summary.template(Template(study.settings.reference))
    ordered = motions.drop(reference.image).sort_values("distance", kind="stable")
    rows = []
    for position in (len(ordered) // 2, len(ordered) * 9 // 10):
        image, motion = ordered.index[position], ordered.iloc[position]
        rows.append(
            [
                ("reference", to_gray(study.data.picture("original", reference.image))),
                ("source", to_gray(study.data.picture("original", image))),
                (
                    f"registered: {motion['down']:g} down, {motion['right']:g} right",
                    study.data.picture("registered", image),
                ),
            ]
        )
    caption = "Figure 3: the image with the median shift, and one with a shift that a tenth exceed."
    study.page.figure("figure_3", charts.gallery(rows), caption)


def _figures_4_5(study: StudyResults[Anfis], image: str) -> None:
    gray = study.data.picture("registered", image)
    maps = grey_level_maps(gray) | trinary_maps(gray, study.settings.trinary_threshold)
    cells = [
        (in_words(name), cv2.equalizeHist(cv2.normalize(values, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)))
        for name, values in maps.items()
    ]
    caption = "Figures 4 and 5: the five grey-level maps and the two trinary pictures, equalised for display."
    study.page.figure("figures_4_5", charts.gallery([cells[:4], cells[4:]]), caption)


def _figures_7_8(study: StudyResults[Anfis], examples: list[tuple[str, str]]) -> None:
    settings, rows = study.settings, []
    for image, title in examples:
        rgb = study.data.picture("original", image)
        dark = dark_lesion(to_gray(rgb), settings.dark_threshold, settings.radius) * np.uint8(255)
        rows.append(
            [
                (title, rgb),
                (f"darker than {settings.dark_threshold}", dark),
                ("lesion", study.data.picture("dark_lesion", image)),
                ("outlines", study.with_expert("dark_lesion_overlay", image)),
            ]
        )
    caption = "Figures 7 and 8: images at random. Yellow is found and blue is the expert's."
    study.page.figure("figures_7_8", charts.gallery(rows), caption)


def _rules(study: StudyResults[Anfis]) -> None:
    method, run = study.methods["anfis"], study.as_published("anfis")
    rows = study.samples.index.get_indexer(run.rows[run.repeat == 0])
    examples = examples_of(study.data, study.task, method)
    model = Fitter(study.seed).fit(method, examples, rows, examples.groups[rows])

    names = list(study.data.inputs.table("anfis").columns)
    rules = pd.DataFrame(model.describe(names), columns=["if", f"then {study.task.classes[1]} is"])
    rules.insert(0, "rule", range(1, len(rules) + 1))
    study.page.table("rules", rules, "The rules of a model of the first draw's images.", folded=True)

    centres, widths = model.premises()
    figure, cells = charts.panels(1, 4, 2.7, 2.3)
    for axes, name, centre, width in zip(cells, names, centres.T, widths.T):
        values = np.linspace((centre - 3 * width).min(), (centre + 3 * width).max(), 200)
        axes.plot(values, np.exp(-(((values[:, None] - centre) / width) ** 2) / 2))
        axes.set(xlabel=name, ylabel="membership")
        axes.locator_params(nbins=4)
    figure.legend(cells[0].lines, [f"rule {number}" for number in rules["rule"]], loc="outside right upper")
    study.page.figure("memberships", figure, "Each of those rules' memberships in the four GLCM features.")
