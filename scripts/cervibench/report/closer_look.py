"""The best method's curves and worst cases."""

import numpy as np

from cervibench.arrays import Array
from cervibench.evaluate.occlusion import HeatMaps
from cervibench.evaluate.predictions import worst
from cervibench.figures import charts, curves
from cervibench.figures.heat_maps import LEGEND, heat_gallery
from cervibench.figures.page import PageWriter
from cervibench.images import resize
from cervibench.report.standing import Standing
from cervibench.segment.regions import EXPERT_COLOUR, FOUND_COLOUR, REGION, overlay
from cervibench.specs import EXPERT, LEAK_FREE, ORIGINAL
from cervibench.wording import Term, quoted

ACROSS = 4
CALIBRATION = Term(
    "calibration", "whether a score of 0.8 means that 80% of such images are positive; the diagonal is ideal"
)


def write_curves(standing: Standing, page: PageWriter) -> None:
    methods, best = standing.decisive, standing.ranking.best
    labels, legend = standing.labels(methods)
    runs = {label: standing.runs[method] for label, method in zip(labels, methods)}
    figure, axes = charts.panels(1, 3, 3.4, 3.9)
    curves.roc(axes[0], runs, "ROC, with 95% bands", standing.scorer.weights_of)
    figure.legend(loc="outside upper left")
    curves.calibration(axes[1], runs, "Calibration")
    curves.confusion(axes[2], standing.runs[best], "The best method's calls")

    caption = f"{standing.place}: the methods of the verdict, and the calls of {quoted(standing.term(best))}."
    caption += " Each curve is the mean of each class against the rest." * (len(standing.task.classes) > 2)
    page.figure(f"{standing.name}_curves", figure, caption, legend, [CALIBRATION])


def write_worst_cases(standing: Standing, page: PageWriter) -> None:
    data, task, best = standing.data, standing.task, standing.ranking.best
    run, samples, unit = standing.runs[best], standing.board.samples, standing.names.unit(data)
    mean, quality = run.repeated_scores.mean(axis=0), run.quality(task.segments)

    cells = []
    for row in worst(quality, samples["patient"]):
        sample = samples.iloc[row]
        picture = data.picture(ORIGINAL, sample["image"])
        if task.segments:
            expert = data.picture(EXPERT, sample["image"]) == REGION
            picture = _outlined(picture, expert, run.outlines[samples.index[row]])
            outcome = f"Dice {quality[row]:.2f}"
        else:
            truth, predicted = (task.classes[at].replace("_", " ") for at in (sample["truth"], mean[row].argmax()))
            outcome = f"truth: {truth} ({quality[row]:.2f})\npredicted: {predicted} ({mean[row].max():.2f})"
        whose = sample["image"] if unit == "image" else f"{sample['image']}\n{unit} {sample['patient']}"
        cells.append((f"{whose}\n{outcome}", picture))

    figure = charts.gallery([cells[start : start + ACROSS] for start in range(0, len(cells), ACROSS)])
    shown = "In brackets are its scores for those classes."
    if task.segments:
        shown = "Yellow is its prediction and blue the expert's outline."
    caption = f"{standing.place}: the worst cases of {quoted(standing.term(best))}, each of another {unit}. {shown}"
    page.figure(f"{standing.name}_errors", figure, caption, [standing.caveats(best)])


def write_heat_maps(standing: Standing, maps: HeatMaps, page: PageWriter) -> None:
    for (task, method), by_image in maps.items():
        if (task, LEAK_FREE) == (standing.task.name, standing.board.protocol):
            term = standing.term(method)
            caption = f"The worst cases of {quoted(term)}, by the fold that did not train on each. {LEGEND}"
            figure = heat_gallery(standing.data, standing.task, by_image, standing.names.unit(standing.data))
            page.figure(f"{standing.name}_heat_{method}", figure, caption, [standing.caveats(method)], [term])


def _outlined(picture: Array, expert: Array, packed: Array) -> Array:
    """At the size at which it is shown, so that all outlines are equally thick."""
    predicted = np.unpackbits(packed, count=expert.size).reshape(expert.shape)
    size = [max(1, round(side * charts.SHOWN_SIDE / max(expert.shape))) for side in expert.shape[::-1]]
    drawn = resize(picture, *size)
    for mask, colour in ((expert, EXPERT_COLOUR), (predicted, FOUND_COLOUR)):
        drawn = overlay(drawn, resize(mask.astype(np.float32), *size) > 0.25, colour)
    return drawn
