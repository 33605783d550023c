"""Tables 1 and 2, the gallery of Figure 2, the Friedman–Nemenyi test of Figure 4, and the ROC curves of Figure 5."""

import numpy as np

from cervibench.evaluate.metrics import Estimate
from cervibench.evaluate.statistics import friedman
from cervibench.plan.stages import MIXES
from cervibench.report import charts
from cervibench.report.ranks import rank_test
from cervibench.studies.findings import Finding, Study
from cervibench.studies.superposition.methods import INPUTS, mode

COMPARED = {
    "original": "superposition_original",
    "mask image": "superposition_mask",
    "best of the nine": "superposition_best",
}
BLOCKS = ("precision", "recall", "f1", "accuracy")


def write(study: Study) -> dict[str, Finding]:
    note = mode(study.settings)
    findings = {
        item: study.finding(method) for item, method in (COMPARED | {mix: INPUTS[mix] for mix in MIXES}).items()
    }

    p_values = []
    for protocol in ("as_published", "leak_free"):
        blocks = [[getattr(findings[item], protocol)[metric].value for item in COMPARED] for metric in BLOCKS]
        test = friedman(np.nan_to_num(blocks))  # a model that calls nothing positive has no precision, and ranks last
        about = f"Under {protocol}. As in the paper, the blocks are {', '.join(BLOCKS)}, which are not independent."
        rank_test(study.folio, protocol, list(COMPARED), test, about, [f"{protocol}, {note}"] * len(COMPARED))
        p_values.append({"p": Estimate(test.p)})
    findings["Friedman test, four metrics"] = Finding(p_values[0], p_values[1], note)

    figure, axes = charts.panels(1, 2, 4, 3.6)
    charts.roc(axes[0], {item: study.published_runs[method] for item, method in COMPARED.items()}, "as_published")
    control = {"boxes' geometry only (control)": "control_geometry"}
    charts.roc(
        axes[1], {item: study.leak_free_run(method) for item, method in (COMPARED | control).items()}, "leak_free"
    )
    study.folio.figure("figure_5_roc", figure, "Figure 5: ROC curves.", [note])

    if not study.folio.anonymous:
        typical = study.samples.sort_values("outline").iloc[len(study.samples) // 3]
        cells = study.gallery_row(typical["image"], "", list(INPUTS))
        figure = charts.gallery([[*cells[2:5], cells[0]], [*cells[5:8], cells[1]], cells[8:]])
        study.folio.figure("figure_2", figure, "Figure 2: the nine mixes, the original square and the mask image.")
    return findings
