"""Tables 1 to 4, the fitted rules and memberships, and the galleries of Figures 3 to 5, 7 and 8."""

import cv2
import numpy as np
import pandas as pd

from cervibench.evaluate.fitting import Problem
from cervibench.evaluate.metrics import estimate
from cervibench.evaluate.predictions import Run
from cervibench.features.local_maps import grey_level_maps, trinary_maps
from cervibench.images import to_gray
from cervibench.report import charts
from cervibench.store import read_frame
from cervibench.studies.findings import Estimates, Finding, Study


def write(study: Study) -> dict[str, Finding]:
    features, regions, motions = (
        read_frame(study.data.root / f"{table}.parquet").set_index("image")
        for table in ("features/anfis", "preprocessed/dark_lesion", "preprocessed/registered")
    )
    measured = features.iloc[:, :4].join(regions).loc[study.data.samples["image"]]

    def class_means(run: Run, label: int) -> Estimates:
        rows = run.rows[run.truth == label]
        return {name: estimate(study.weights(rows).mean(column.to_numpy()[rows])) for name, column in measured.items()}

    seen, unseen = study.published_runs["anfis"], study.leak_free_run("anfis")
    reading = f"as_published fits and scores the same {len(seen.rows)} images, which is our reading"
    findings = {"per image": study.finding("anfis")._replace(note=reading), "per pixel": study.per_pixel("anfis")}
    for label, item in enumerate(("benign", "malignant")):
        findings[item] = Finding(
            class_means(seen, label),
            class_means(unseen, label),
            "class means; our sizes are in pixels, the paper's in µm",
        )

    counts = {
        "images": len(motions),
        "registered": int(motions["applied"].sum()),
        "left as they are": int((motions["applied"] == 0).sum()),
    }
    study.folio.table(
        "registration", pd.DataFrame([counts]), "Registration. A weak correlation peak leaves an image as it is."
    )
    _rules(study, seen, list(features.columns))
    if not study.folio.anonymous:
        _galleries(study, motions)
    return findings


def _rules(study: Study, run: Run, names: list[str]) -> None:
    model = Problem(study.data, study.task, study.methods["anfis"], study.seed).fit(
        study.samples.index.get_indexer(run.rows)
    )
    rules = pd.DataFrame(model.describe(names), columns=["if", f"then {study.classes[1]} is"])
    study.folio.table("rules", rules, "The rules of the as_published model.", folded=True)
    centres, widths = model.premises()
    figure, cells = charts.panels(1, 4, 2.7, 2.3)
    for axes, name, centre, width in zip(cells, names, centres.T, widths.T):
        values = np.linspace((centre - 3 * width).min(), (centre + 3 * width).max(), 200)
        axes.plot(values, np.exp(-(((values[:, None] - centre) / width) ** 2) / 2))
        axes.set(xlabel=name, ylabel="membership")
        axes.locator_params(nbins=4)
    study.folio.figure(
        "memberships", figure, "Each rule's memberships in the four GLCM features, in the as_published model."
    )


def _galleries(study: Study, motions: pd.DataFrame) -> None:
    reference, examples = study.data.plan["reference"]["image"], study.examples(2)
    moved = motions["confidence"].drop(reference).idxmax()
    outcome = "strong enough to use" if motions["applied"][moved] else "still too weak, so the image was left as it is"
    cells = [
        (title, to_gray(study.data.picture("original", image)))
        for title, image in (("reference", reference), ("source", moved))
    ]
    figure = charts.gallery([[*cells, *study.gallery_row(moved, "", ["registered"])]])
    study.folio.figure(
        "figure_3", figure, f"Figure 3: the image with the strongest correlation peak, which was {outcome}."
    )

    gray = study.data.picture("registered", examples[-1][0])
    maps = grey_level_maps(gray) | trinary_maps(gray, study.settings["trinary_threshold"])
    cells = [
        (name.replace("_", " "), cv2.equalizeHist(cv2.normalize(values, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)))
        for name, values in maps.items()
    ]
    caption = "Figures 4 and 5: the five grey-level maps and the two trinary pictures, equalised for display."
    study.folio.figure("figures_4_5", charts.gallery([cells[:4], cells[4:]]), caption)

    steps = ("original", "dark_lesion", "dark_lesion_overlay")
    figure = charts.gallery([study.gallery_row(image, label, steps) for image, label in examples])
    study.folio.figure(
        "figures_7_8", figure, "Figures 7 and 8: images at random. Yellow is found and blue is the expert's."
    )
