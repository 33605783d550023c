"""Tables 1 and 2, the gallery of Figure 2, the Friedman–Nemenyi test of Figure 4, and the ROC curves of Figure 5."""

import pandas as pd

from cervibench.evaluate.estimates import Estimate
from cervibench.figures import charts
from cervibench.figures.ranks import rank_test
from cervibench.specs import AS_PUBLISHED, LEAK_FREE
from cervibench.studies.results import AS_PUBLISHED_TITLE, UNSEEN_TITLE, Estimates, Finding, StudyResults
from cervibench.studies.superposition.protocol import BLOCKS, COMPARED, FRIEDMAN, rank_inputs
from cervibench.studies.superposition.study import MIXES, Superposition
from cervibench.wording import Term


def write(study: StudyResults[Superposition]) -> dict[str, Finding]:
    findings = {item: study.per_image(method) for item, method in study.settings.items.items()}
    _what_holds(study)

    if not study.page.anonymous:
        _figure_2(study)
    _figure_4(study, AS_PUBLISHED, AS_PUBLISHED_TITLE, list(map(study.closest, COMPARED)))
    p = _figure_4(study, LEAK_FREE, UNSEEN_TITLE, [findings[item].leak_free for item in COMPARED])
    _figure_5(study)
    _auc_and_balanced_accuracy(study)
    return findings | {FRIEDMAN: Finding({"p": Estimate(p)}, _note(study))}


def _what_holds(study: StudyResults[Superposition]) -> None:
    """Judged on the paper's own winner, since the best of our nine is picked to be high."""
    published = study.published.query("table == 'Table 1' and metric == 'accuracy'").set_index("item")["published"]
    winner = published.idxmax()
    if winner not in study.settings.tried:
        return

    ours = {item: study.closest(item)["accuracy"].value for item in study.settings.items}
    original, masked, mixed = ours["original"], ours["mask image"], ours[winner]
    outcome = "holds" if original < masked < mixed else "does not hold"
    study.remarks.append(
        f"The paper's order of inputs {outcome} in mean accuracy: original {original:.2f}, mask image {masked:.2f}, "
        f"{winner} {mixed:.2f}."
    )
    if len(study.settings.tried) > 1:
        place = 1 + sum(ours[mix] > mixed for mix in study.settings.tried)
        outcome = "is ours too" if place == 1 else f"takes place {place} among our {len(study.settings.tried)} mixes"
        study.remarks.append(f"Its winner, {winner}, {outcome}.")


def _figure_2(study: StudyResults[Superposition]) -> None:
    image = study.samples.sort_values("outline")["image"].iloc[len(study.samples) // 3]
    picture = study.pictures(image)
    mixes = [(mix, picture(mix)) for mix in MIXES]
    original = ("original", picture("square"))
    masked = ("mask image", picture("mask_image"))
    caption = (
        "Figure 2: the nine mixes, the original and the mask image. A name gives the three channels: M is the mask "
        "image's and O the original's red, green or blue."
    )
    study.page.figure("figure_2", charts.gallery([[*mixes[:3], original], [*mixes[3:6], masked], mixes[6:]]), caption)


def _figure_4(study: StudyResults[Superposition], protocol: str, title: str, compared: list[Estimates]) -> float:
    test = rank_inputs(compared)
    about = (
        f"{title}: it shows the paper's three kinds of input. As in the paper, the blocks are {', '.join(BLOCKS)}, "
        "which are not independent."
    )
    rank_test(
        study.page,
        protocol,
        list(map(Term, COMPARED)),
        test,
        about,
        [f"{title.lower()}, {_note(study)}"] * len(COMPARED),
    )
    return test.p


def _figure_5(study: StudyResults[Superposition]) -> None:
    methods = {item: study.settings.items[item] for item in COMPARED}
    with_control = methods | {"boxes' geometry only (control)": "control_geometry"}
    figure, axes = charts.panels(1, 2, 4, 3.6)
    study.roc(axes[0], {item: study.as_published(method) for item, method in methods.items()}, AS_PUBLISHED_TITLE)
    study.roc(axes[1], {item: study.leak_free(method) for item, method in with_control.items()}, UNSEEN_TITLE)
    study.page.figure(
        "figure_5_roc", figure, "Figure 5: ROC curves, with 95% bands.", [f"all but the control: {_note(study)}"]
    )


def _auc_and_balanced_accuracy(study: StudyResults[Superposition]) -> None:
    published = study.published.query("metric == 'auc'").set_index("item")["published"]
    rows = []
    for item in COMPARED:
        ours = study.closest(item)
        rows.append((item, published[item], ours["balanced_accuracy"].value, ours["auc"].value, _note(study)))
    frame = pd.DataFrame(rows, columns=["item", "published AUC", "our balanced accuracy", "our AUC", "note"])
    caption = "The paper's AUCs equal the balanced accuracies that follow from its Table 2, so both of ours stand here."
    study.page.table("auc_and_balanced_accuracy", frame, caption)


def _note(study: StudyResults[Superposition]) -> str:
    return study.methods[study.settings.items["original"]].note
