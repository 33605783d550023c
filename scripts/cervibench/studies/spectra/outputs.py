"""Tables 1 to 7, and Figures 8 and 10 to 13."""

import numpy as np
import pandas as pd

from cervibench.plan.method import shortened
from cervibench.report import charts
from cervibench.studies.findings import Finding, Study
from cervibench.studies.spectra.methods import DEPTHS, PUBLISHED_EPOCHS, SPECTRA

CLASSIFIERS = {"statistical": ("prototype", 8, 11), "network": ("network", 10, 12)}  # our name, and its two figures


def write(study: Study) -> dict[str, Finding]:
    findings = {}
    for classifier, (kind, bar_figure, roc_figure) in CLASSIFIERS.items():
        methods = {title: f"spectra_{kind}_{name}" for name, title in SPECTRA.items()}
        cut = shortened(study.settings["as_published"]["epochs"], PUBLISHED_EPOCHS) if kind == "network" else ""
        cut = cut and f"as_published: {cut}"
        short = {title: study.methods[method]["note"] for title, method in methods.items()}
        short = {title: note and f"leak_free: {note}" for title, note in short.items()}
        notes = {title: "; ".join(filter(None, (cut, note))) for title, note in short.items()}
        for title, method in methods.items():
            seen, unseen = study.published_runs[method], study.leak_free_run(method)
            findings[f"{title}, {classifier}"] = Finding(study.accuracy(seen), study.accuracy(unseen), notes[title])
            for index in range(len(study.classes)):
                of_type = (run.where(study.samples["truth"][run.rows].to_numpy() == index) for run in (seen, unseen))
                recognised, recalled = map(study.accuracy, of_type)
                findings[f"{title}, {classifier}, type {index + 1}"] = Finding(recognised, recalled, notes[title])
        marks = [cut, *short.values()]
        _efficiency(study, methods, bar_figure, classifier, marks)
        figure, axes = charts.panels(1, 2, 4, 3.6)
        charts.roc(
            axes[0],
            {title: study.published_runs[method] for title, method in methods.items()},
            "as_published: which image?",
        )
        charts.roc(
            axes[1], {title: study.leak_free_run(method) for title, method in methods.items()}, "leak_free: which type?"
        )
        study.folio.figure(
            f"figure_{roc_figure}", figure, f"Figure {roc_figure}: ROC curves of the {classifier} classifier.", marks
        )
    _ablation(study)
    _histograms(study)
    return findings


def _efficiency(study: Study, methods: dict[str, str], number: int, classifier: str, notes: list[str]) -> None:
    experiments = {name[:20]: f"_type_{index}" for index, name in enumerate(study.classes, 1)} | {"all types": ""}
    seen = {
        name: {
            title: study.accuracy(study.published_runs[method + suffix])["accuracy"].value
            for title, method in methods.items()
        }
        for name, suffix in experiments.items()
    }
    unseen = {"all types": {title: study.leak_free(method)["accuracy"].value for title, method in methods.items()}}
    figure, axes = charts.panels(1, 2, 5.2, 3)
    charts.bars(axes[0], pd.DataFrame(seen), "as_published: recognising a picture already seen")
    charts.bars(axes[1], pd.DataFrame(unseen), "leak_free: the type of an unseen patient")
    study.folio.figure(f"figure_{number}", figure, f"Figure {number}: accuracy of the {classifier} classifier.", notes)


def _ablation(study: Study) -> None:
    rows = [
        {"spectrum": title, "the paper's depth": study.settings["hidden_layers"][name]}
        | {
            f"{depth} hidden": study.accuracy(study.published_runs[f"spectra_network_{name}_depth_{depth}"])[
                "accuracy"
            ].value
            for depth in DEPTHS
        }
        for name, title in SPECTRA.items()
    ]
    frame = pd.DataFrame(rows).assign(note=shortened(study.settings["ablation"]["epochs"], PUBLISHED_EPOCHS))
    study.folio.table(
        "depth_ablation", frame, "The ablation behind Table 1: as_published accuracy by number of hidden layers."
    )


def _histograms(study: Study) -> None:
    figure, cells = charts.panels(2, 3, 3.4, 2.3)
    for axes, (name, title) in zip(cells, SPECTRA.items()):
        spectra = study.data.matrix({"spectra": [name]}, study.samples["image"])
        for index, label in enumerate(study.classes):
            axes.plot(
                np.sqrt(spectra[study.scorer.truth == index].mean(axis=0)),
                label=label,
                linewidth=0.9,
                drawstyle="steps-mid",
            )
        axes.set(title=title, xlabel="code", ylabel="√ frequency")
    cells[-1].set_axis_off()
    cells[-1].legend(cells[0].lines, study.classes, loc="center")
    study.folio.figure("figure_13", figure, "Figure 13: the mean spectrum of each type.")
