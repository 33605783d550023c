"""Tables 1 to 7, and Figures 8 and 10 to 13."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from cervibench.evaluate.predictions import Predictions
from cervibench.figures import charts
from cervibench.models.declare import shortened
from cervibench.specs import Features
from cervibench.studies.results import Finding, StudyResults
from cervibench.studies.spectra.study import DEPTHS, PUBLISHED_EPOCHS, SPECTRA, Spectra


class Classifier(NamedTuple):
    title: str  # the paper's name for it
    kind: str  # ours
    bar_figure: int
    roc_figure: int

    @property
    def methods(self) -> dict[str, str]:
        return {title: f"spectra_{self.kind}_{name}" for name, title in SPECTRA.items()}


CLASSIFIERS = (Classifier("statistical", "prototype", 8, 11), Classifier("network", "network", 10, 12))


def write(study: StudyResults[Spectra]) -> dict[str, Finding]:
    findings: dict[str, Finding] = {}
    for classifier in CLASSIFIERS:
        notes = []
        for title, method in classifier.methods.items():
            own_notes = _notes(study, classifier, method)
            findings |= _findings(study, f"{title}, {classifier.title}", method, "; ".join(own_notes))
            notes += own_notes
        _efficiency(study, classifier, notes)
        _roc(study, classifier, notes)

    _ablation(study)
    _histograms(study)
    return findings


def _notes(study: StudyResults[Spectra], classifier: Classifier, method: str) -> list[str]:
    published = shortened(study.settings.as_published.epochs, PUBLISHED_EPOCHS) if classifier.kind == "network" else ""
    notes = {"as_published": published, "leak_free": study.methods[method].note}
    return [f"{protocol}: {note}" for protocol, note in notes.items() if note]


def _findings(study: StudyResults[Spectra], item: str, method: str, note: str) -> dict[str, Finding]:
    """On all images, and on those of each type."""

    def finding(seen: Predictions, unseen: Predictions) -> Finding:
        return Finding({"accuracy": study.accuracy(seen)}, {"accuracy": study.accuracy(unseen)}, note)

    def of_type(run: Predictions, index: int) -> Predictions:
        return run.where(study.samples["truth"][run.rows].to_numpy() == index)

    seen, unseen = study.as_published(method), study.leak_free(method)
    findings = {item: finding(seen, unseen)}
    for index in range(len(study.task.classes)):
        findings[f"{item}, type {index + 1}"] = finding(of_type(seen, index), of_type(unseen, index))
    return findings


def _efficiency(study: StudyResults[Spectra], classifier: Classifier, notes: list[str]) -> None:
    methods = classifier.methods
    experiments = {name[:20]: f"_type_{index}" for index, name in enumerate(study.task.classes, 1)} | {"all types": ""}
    seen = {
        name: {title: study.accuracy(study.as_published(method + suffix)).value for title, method in methods.items()}
        for name, suffix in experiments.items()
    }
    unseen = {title: study.leak_free_estimates(method)["accuracy"].value for title, method in methods.items()}

    figure, axes = charts.panels(1, 2, 5.2, 3)
    charts.bars(axes[0], pd.DataFrame(seen), "as_published: recognising a picture already seen")
    charts.bars(axes[1], pd.DataFrame({"all types": unseen}), "leak_free: the type of an unseen patient")
    caption = f"Figure {classifier.bar_figure}: accuracy of the {classifier.title} classifier."
    study.page.figure(f"figure_{classifier.bar_figure}", figure, caption, notes)


def _roc(study: StudyResults[Spectra], classifier: Classifier, notes: list[str]) -> None:
    seen = {title: study.as_published(method) for title, method in classifier.methods.items()}
    unseen = {title: study.leak_free(method) for title, method in classifier.methods.items()}

    figure, axes = charts.panels(1, 2, 4, 3.6)
    charts.roc(axes[0], seen, "as_published: which image?")
    charts.roc(axes[1], unseen, "leak_free: which type?")
    caption = f"Figure {classifier.roc_figure}: ROC curves of the {classifier.title} classifier."
    study.page.figure(f"figure_{classifier.roc_figure}", figure, caption, notes)


def _ablation(study: StudyResults[Spectra]) -> None:
    rows = []
    for name, title in SPECTRA.items():
        runs = [study.as_published(f"spectra_network_{name}_depth_{depth}") for depth in DEPTHS]
        rows.append((title, study.settings.hidden_layers[name], *(study.accuracy(run).value for run in runs)))

    frame = pd.DataFrame(rows, columns=["spectrum", "the paper's depth", *(f"{depth} hidden" for depth in DEPTHS)])
    frame["note"] = shortened(study.settings.ablation.epochs, PUBLISHED_EPOCHS)
    caption = "The ablation behind Table 1: as_published accuracy by number of hidden layers."
    study.page.table("depth_ablation", frame, caption)


def _histograms(study: StudyResults[Spectra]) -> None:
    figure, cells = charts.panels(2, 3, 3.4, 2.3)
    for axes, (name, title) in zip(cells, SPECTRA.items()):
        spectra = study.data.inputs.matrix([Features("spectra", (name,))], study.samples["image"])
        for index, label in enumerate(study.task.classes):
            mean = spectra[study.scorer.truth == index].mean(axis=0)
            axes.plot(np.sqrt(mean), label=label, linewidth=0.9, drawstyle="steps-mid")
        axes.set(title=title, xlabel="code", ylabel="√ frequency")

    cells[-1].set_axis_off()
    cells[-1].legend(cells[0].lines, study.task.classes, loc="center")
    study.page.figure("figure_13", figure, "Figure 13: the mean spectrum of each type.")
