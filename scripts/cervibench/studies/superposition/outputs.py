"""Tables 1 and 2, the gallery of Figure 2, the Friedman–Nemenyi test of Figure 4, and the ROC curves of Figure 5."""

import numpy as np

from cervibench.evaluate.metrics import Estimate
from cervibench.evaluate.statistics import friedman
from cervibench.figures import charts
from cervibench.figures.ranks import rank_test
from cervibench.specs import AS_PUBLISHED, LEAK_FREE
from cervibench.studies.results import Estimates, Finding, StudyResults
from cervibench.studies.superposition.study import BEST, INPUTS, MIXES, Superposition

COMPARED = {"original": INPUTS["square"], "mask image": INPUTS["mask_image"], "best of the nine": BEST}
BLOCKS = ("precision", "recall", "f1", "accuracy")


def write(study: StudyResults[Superposition]) -> dict[str, Finding]:
    items = COMPARED | {mix: INPUTS[mix] for mix in MIXES}
    findings = {item: study.finding(method) for item, method in items.items()}
    findings["Friedman test, four metrics"] = Finding(
        as_published=_figure_4(study, AS_PUBLISHED, [findings[item].as_published for item in COMPARED]),
        leak_free=_figure_4(study, LEAK_FREE, [findings[item].leak_free for item in COMPARED]),
        note=study.settings.in_words,
    )

    _figure_5(study)
    if not study.page.anonymous:
        _figure_2(study)
    return findings


def _figure_4(study: StudyResults[Superposition], protocol: str, compared: list[Estimates]) -> Estimates:
    blocks = [[found[metric].value for found in compared] for metric in BLOCKS]
    test = friedman(np.nan_to_num(blocks))  # a model that calls nothing positive has no precision, and ranks last
    about = f"Under {protocol}. As in the paper, the blocks are {', '.join(BLOCKS)}, which are not independent."
    notes = [f"{protocol}, {study.settings.in_words}"] * len(COMPARED)
    rank_test(study.page, protocol, list(COMPARED), test, about, notes)
    return {"p": Estimate(test.p)}


def _figure_5(study: StudyResults[Superposition]) -> None:
    with_control = COMPARED | {"boxes' geometry only (control)": "control_geometry"}
    figure, axes = charts.panels(1, 2, 4, 3.6)
    charts.roc(axes[0], {item: study.as_published(method) for item, method in COMPARED.items()}, AS_PUBLISHED)
    charts.roc(axes[1], {item: study.leak_free(method) for item, method in with_control.items()}, LEAK_FREE)
    study.page.figure("figure_5_roc", figure, "Figure 5: ROC curves.", [study.settings.in_words])


def _figure_2(study: StudyResults[Superposition]) -> None:
    typical = study.samples.sort_values("outline").iloc[len(study.samples) // 3]
    square, masked, *mixes = study.gallery_row(typical["image"], "", list(INPUTS))
    figure = charts.gallery([[*mixes[:3], square], [*mixes[3:6], masked], mixes[6:]])
    study.page.figure("figure_2", figure, "Figure 2: the nine mixes, the original square and the mask image.")
