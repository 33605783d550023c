"""The paragraphs of a methods section, from what this run did."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cervibench.backbones.naming import true_name
from cervibench.evaluate.operating_points import SENSITIVITY
from cervibench.evaluate.subgroups import FEWEST
from cervibench.report.checks import remarks
from cervibench.report.evidence import Evidence
from cervibench.report.manuscript.choice import Shown
from cervibench.report.standing import Standing
from cervibench.report.verdicts import WHO_COMPETES, on_the_baseline, sentences, terms_of
from cervibench.settings import Evaluation, LongestSide
from cervibench.specs import BY_SITE, HELD_OUT, HOLDOUT, Method, Weights
from cervibench.wording import counted, listed, quoted


@dataclass(frozen=True, kw_only=True)
class RunFacts:
    """What the paragraphs take from the settings."""

    evaluation: Evaluation
    longest_side: LongestSide
    seed: int
    citations: Mapping[str, str]  # of pretrained networks, by their names on the hub


def data_paragraph(evidence: Evidence, facts: RunFacts) -> str:
    data, unit = evidence.data, evidence.unit
    summary, description = data.summary, evidence.description
    whose = "" if unit == "image" else f" from {counted(data.samples['patient'].nunique(), unit)}"
    copies = f"{counted(len(summary.copies), 'pair')}, each kept on one side of every split"
    longest = facts.longest_side.of(summary.modality)
    reduced = bool(data.samples[["source_width", "source_height"]].max(axis=None) > longest)
    parts = [
        f"The data set {evidence.title} has {counted(len(data.samples), 'image')}{whose}: {description.about}.",
        f"Its source is {description.citation}." if description.citation else "",
        f"Images with a side over {longest:,} pixels were reduced to that." * reduced,
        f"A search for exact and changed copies found {copies if summary.copies else 'none'}.",
        f"We left out {counted(len(summary.excluded), 'unreadable image')}." if summary.excluded else "",
    ]
    for task in summary.all_tasks:
        term, samples = evidence.names.task(data, task), data.labelled(task, data.samples.index)
        classes = [
            f"{(samples['truth'] == at).sum():,} {name.replace('_', ' ')}" for at, name in enumerate(task.classes)
        ]
        counts = counted(len(samples), "image") + ("" if task.segments else f": {listed(classes)}")
        parts.append(f"The task {quoted(term)} is {term.about} ({counts}).")
    if summary.clinical:
        parts.append(
            f"The clinical variables were {listed(column.name for column in summary.clinical)}. Categories were coded "
            "as indicators, and a missing value took the median of the training data."
        )
    limits = f"These limits apply: {'; '.join(summary.marks)}." if summary.marks else ""
    return sentences(*parts, *remarks(evidence), limits)


def model_paragraphs(shown: Sequence[Shown], weights: Sequence[Weights]) -> Iterator[str]:
    yield sentences(*dict.fromkeys(_described(each.standing, name) for each in shown for name in _named(each)))

    with_baseline = {
        each.evidence.data.name: each.evidence.description
        for each in shown
        if {*each.methods} & {*each.standing.with_role("reference")}
    }
    counts = sorted({len(each.standing.distinct) for each in shown})
    so_many = str(counts[0]) if len(counts) == 1 else f"from {counts[0]} to {counts[-1]}"
    picked = (
        "named by the authors" if shown[0].evidence.names.methods else "a selection, with the best in cross-validation"
    )
    yield sentences(
        f"In all, {so_many} distinct methods and controls were run on a task; those reported here are {picked}.",
        on_the_baseline(with_baseline.values()),
        "A control sees next to nothing of the tissue, and shows what can be scored without it; the best control is "
        "the highest that needs no annotation.",
        WHO_COMPETES,
        f"The run's pretrained networks were {listed(map(_network, weights))}." if weights else "",
    )


def validation_paragraph(evidence: Evidence, facts: RunFacts) -> str:
    by_protocol = {standing.board.protocol: standing for task in reversed(evidence.tasks) for standing in task}
    return sentences(*(_protocol(standing, evidence, facts) for standing in by_protocol.values()))


def statistics_paragraphs(shown: Sequence[Shown], facts: RunFacts) -> Iterator[str]:
    tasks = [each.standing.task for each in shown]
    methods = [each.standing.methods[name] for each in shown for name in each.methods]
    with_both = any(method.clinical and method.stages for method in methods)
    with_subgroups = any(each.evidence.subgroups is not None for each in shown)
    yield sentences(
        "Classifiers were compared by the area under the ROC curve (AUC) per image, counted within each test fold and "
        "averaged over the repeats; with more than two classes, it is the mean of each class against the rest. "
        "Accuracy is that of the class with the highest score." * any(not task.segments for task in tasks),
        "Sensitivity and specificity are at a threshold at which they were nearest to each other on held-out parts of "
        f"the training data; the report also has them at a threshold set for {SENSITIVITY:.0%} sensitivity."
        * any(task.screening for task in tasks),
        "Outlines were compared by the Dice coefficient, averaged over the images."
        * any(task.segments for task in tasks),
    )
    yield sentences(
        f"The 95% intervals are percentiles of {facts.evaluation.resamples:,} bootstrap resamples (Efron and "
        "Tibshirani 1993) of the units that were kept apart, or of the patients for a site or a single test set. They "
        "hold the fitted models fixed, and so are somewhat too narrow under cross-validation.",
        "Methods were compared by a paired bootstrap on the same resamples, with joint 95% intervals for all pairs of "
        "methods (the max-t method; Westfall and Young 1993). A lead is called clear if its joint interval "
        "excludes zero.",
        "The gain over the clinical data alone is a planned comparison, with a plain paired interval; it does not "
        "decide whether a lead is clear." * with_both,
        f"Subgroups were scored without fitting again, where each class had {FEWEST} patients or more; their intervals "
        "do not allow for the number of subgroups." * with_subgroups,
    )


def software_paragraph(versions: Mapping[str, str], facts: RunFacts) -> str:
    software = listed(f"{name} {version}" for name, version in versions.items())
    return (
        f"The analysis is a Snakemake workflow (Mölder et al. 2021) that uses scikit-learn (Pedregosa et al. 2011). It "
        f"ran with {software}, and the random seed {facts.seed}."
    )


def references(datasets: Sequence[Evidence], weights: Sequence[Weights], facts: RunFacts) -> list[str]:
    """All but the papers'."""
    return [
        "Efron and Tibshirani (1993), An Introduction to the Bootstrap, Chapman and Hall",
        "Westfall and Young (1993), Resampling-Based Multiple Testing, Wiley",
        "Mölder et al. (2021), Sustainable data analysis with Snakemake, F1000Research 10:33",
        "Pedregosa et al. (2011), Scikit-learn: Machine Learning in Python, JMLR 12:2825",
        *(evidence.description.citation for evidence in datasets),
        *(facts.citations.get(each.model, "") for each in weights),
    ]


def _named(shown: Shown) -> list[str]:
    """All that the results mention."""
    result = shown.standing.result()
    entries = terms_of(result.best, result.second, result.control, result.aided_control, result.passed_over)
    return [*shown.methods, *(term.code for term in entries)]


def _described(standing: Standing, name: str) -> str:
    term, method, details = standing.term(name), standing.methods[name], []
    if method.estimator and method.role not in ("reference", "ablation", "control") and not method.segments:
        # Any other setting could be a path.
        stated = method.estimator.constructor.keywords.items()
        details = [f"{name.replace('_', ' ')} = {value:g}" for name, value in stated if type(value) in (int, float)]
        details += ["standardised features"] * method.estimator.scale
        details += ["weighted classes"] * weighs_classes(method)
    details += [method.caveats] if method.caveats else []
    where = f"For the {standing.task.name}, " * method.segments
    return f"{where}{quoted(term)} is {term.about}" + (f" ({'; '.join(details)})." if details else ".")


def weighs_classes(method: Method) -> bool:
    return bool(method.estimator and method.estimator.constructor.keywords.get("class_weight"))


def _network(weights: Weights) -> str:
    return f"{true_name(weights.model)} (version {str(weights.revision or weights.checksum)[:12]}, {weights.precision})"


def _protocol(standing: Standing, evidence: Evidence, facts: RunFacts) -> str:
    board, run, title = standing.board, standing.board.runs[0], evidence.title
    if board.train:
        train = evidence.names.dataset(board.train)
        return f"For external validation, each method was fitted once on {train} and tested on {title}."
    if board.protocol == HOLDOUT:
        held_out = evidence.data.samples[evidence.data.samples[HELD_OUT]]
        return (
            f"A fixed test set of {counted(len(held_out), 'image')} from "
            f"{counted(held_out['patient'].nunique(), evidence.unit)} took part in no other analysis; each method was "
            "fitted on all the rest and tested on it once."
        )
    if board.protocol == BY_SITE:
        return f"Each of {len(set(run.fold))} sites was also tested on models that were fitted on the other sites."
    return (
        f"On {title} we ran {counted(len(set(run.repeat)), 'repeat')} of {facts.evaluation.folds}-fold stratified "
        f"cross-validation with {standing.protocol_term.title}, and the same folds for all methods."
    )


def training_paragraph(shown: Sequence[Shown]) -> str:
    imported = any(each.standing.methods[name].imported for each in shown for name in each.methods)
    return sentences(
        "Scaling, selection and thresholds were fitted on the training part of each split alone.",
        "That could not be checked for imported predictions, whose thresholds come from their other folds." * imported,
    )
