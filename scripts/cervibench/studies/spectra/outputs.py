"""Tables 1 to 7, and Figures 7 to 13."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from cervibench.evaluate.predictions import Predictions
from cervibench.figures import charts
from cervibench.models.declare import shortened
from cervibench.specs import Features
from cervibench.studies import measures
from cervibench.studies.results import AS_PUBLISHED_TITLE, UNSEEN_TITLE, Finding, StudyResults, estimates
from cervibench.studies.spectra.study import DEPTHS, PUBLISHED_EPOCHS, SPECTRA, Spectra


class Classifier(NamedTuple):
    title: str  # the paper's name for it
    methods: dict[str, str]  # by spectrum
    bar_figure: int
    roc_figure: int
    notes: list[str]


def write(study: StudyResults[Spectra]) -> dict[str, Finding]:
    prototypes = {title: f"spectra_prototype_{name}" for name, title in SPECTRA.items()}
    networks = {title: f"spectra_network_{name}" for name, title in SPECTRA.items()}
    findings: dict[str, Finding] = {}
    for kind, methods in (("statistical", prototypes), ("network", networks)):
        for title, method in methods.items():
            findings |= _findings(study, f"{title}, {kind}", method)

    cut = shortened(study.settings.as_published.epochs, PUBLISHED_EPOCHS)
    cut = cut and f"as published: {cut}"
    trained = {title: networks[title] for name, title in SPECTRA.items() if name in study.curves}
    notes = [cut, *(f"{title} {note}" for title in trained if (note := findings[f"{title}, network"].note))]

    _figure_7(study, prototypes["LBP"])
    for classifier in (Classifier("statistical", prototypes, 8, 11, []), Classifier("network", trained, 10, 12, notes)):
        if classifier.methods:
            _efficiency(study, classifier)
            _roc(study, classifier)
    if trained:
        _figure_9b(study, cut)
        _ablation(study)
    _histograms(study)
    return findings


def _findings(study: StudyResults[Spectra], item: str, method: str) -> dict[str, Finding]:
    """On all images, and on those of each type."""
    note = study.methods[method].note

    def finding(run: Predictions) -> Finding:
        return Finding(estimates(measures.accuracy(run, study.weights(run))), note and f"on unseen patients: {note}")

    unseen = study.leak_free(method)
    findings = {item: finding(unseen)}
    for index in range(len(study.task.classes)):
        findings[f"{item}, type {index + 1}"] = finding(unseen.where(unseen.truth == index))
    return findings


def _experiments(study: StudyResults[Spectra]) -> dict[str, str]:
    """Each one's title, and the ending of its predictions' names."""
    return {name[:20]: f"_type_{index}" for index, name in enumerate(study.task.classes, 1)} | {"all types": ""}


def _accuracy(run: Predictions) -> float:
    return float(np.mean(run.predicted == run.truth))


def _figure_7(study: StudyResults[Spectra], method: str) -> None:
    experiments = _experiments(study)
    figure, cells = charts.panels(1, len(experiments), 2.5, 2.7)
    for axes, (title, ending) in zip(cells, experiments.items()):
        run = study.as_published(method + ending)
        count = len(run.classes)
        matrix = np.zeros((count, count))
        matrix[run.predicted, run.truth] = 1
        axes.imshow(matrix, cmap="Blues", vmin=0, extent=(0.5, count + 0.5, count + 0.5, 0.5))
        axes.set(title=f"{title}: {matrix.trace():.0f} of {count}", xlabel="image shown", ylabel="image named")
        axes.set(xticks=[1, count], yticks=[1, count])
    caption = "Figure 7: confusion matrices of the statistical classifier on LBP, in the first draw."
    study.page.figure("figure_7", figure, caption)


def _efficiency(study: StudyResults[Spectra], classifier: Classifier) -> None:
    methods, experiments = classifier.methods, _experiments(study)
    seen = {
        name: {title: _accuracy(study.as_published(method + ending)) for title, method in methods.items()}
        for name, ending in experiments.items()
    }
    unseen = {title: _accuracy(study.leak_free(method)) for title, method in methods.items()}

    figure, axes = charts.panels(1, 2, 5.2, 3)
    charts.bars(axes[0], pd.DataFrame(seen), f"{AS_PUBLISHED_TITLE}: recognising a picture already seen")
    charts.bars(axes[1], pd.DataFrame({"all types": unseen}), f"{UNSEEN_TITLE}: their type", len(experiments) - 1)
    caption = f"Figure {classifier.bar_figure}: accuracy of the {classifier.title} classifier; left, in the first draw."
    study.page.figure(f"figure_{classifier.bar_figure}", figure, caption, classifier.notes)


def _roc(study: StudyResults[Spectra], classifier: Classifier) -> None:
    seen = {title: study.as_published(method) for title, method in classifier.methods.items()}
    unseen = {title: study.leak_free(method) for title, method in classifier.methods.items()}

    figure, axes = charts.panels(1, 2, 4, 3.6)
    study.roc(axes[0], seen, f"{AS_PUBLISHED_TITLE}: which image?")
    study.roc(axes[1], unseen, f"{UNSEEN_TITLE}: which type?")
    caption = f"Figure {classifier.roc_figure}: ROC curves of the {classifier.title} classifier, with 95% bands."
    study.page.figure(f"figure_{classifier.roc_figure}", figure, caption, classifier.notes)


def _figure_9b(study: StudyResults[Spectra], note: str) -> None:
    figure, (axes,) = charts.panels(1, 1, 6.5, 3.2)
    for name, curve in study.curves.items():
        epochs, loss = curve.T
        axes.semilogy(epochs, np.maximum(loss, 1e-9), label=f"{SPECTRA[name]}, {_batches(study, name)}")
    axes.set(xlabel="epoch", ylabel="binary cross-entropy")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter("")
    figure.legend(loc="outside right upper")
    study.page.figure("figure_9b", figure, "Figure 9b: the networks' loss on all types, in the first draw.", [note])


def _batches(study: StudyResults[Spectra], spectrum: str) -> str:
    size = study.settings.batch_size[spectrum]
    return f"batches of {size}" if size else "full batches"


def _ablation(study: StudyResults[Spectra]) -> None:
    rows = []
    for name in study.curves:
        accuracies = [study.closest(f"{SPECTRA[name]}, {depth} hidden")["accuracy"].value for depth in DEPTHS]
        rows.append((SPECTRA[name], _batches(study, name), study.settings.hidden_layers[name], *accuracies))

    columns = ["spectrum", "trained in", "the paper's depth", *(f"{depth} hidden" for depth in DEPTHS)]
    frame = pd.DataFrame(rows, columns=columns).assign(note=shortened(study.settings.ablation.epochs, PUBLISHED_EPOCHS))
    caption = (
        "The ablation behind Table 1: accuracy as published, by the number of hidden layers, as a mean over draws."
    )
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
