"""The items of TRIPOD+AI, each with what this run answers and what is left to the author."""

from collections.abc import Sequence
from typing import NamedTuple

from cervibench.report.manuscript import markdown
from cervibench.report.manuscript.choice import Shown
from cervibench.report.manuscript.methods_text import weighs_classes
from cervibench.report.manuscript.tables import Captioned, Topic
from cervibench.specs import BY_SITE, HOLDOUT
from cervibench.wording import listed

INTRODUCTION = (
    "The numbers are those of TRIPOD+AI (Collins et al., BMJ 2024, doi:10.1136/bmj-2023-078378); the words are not. "
    "A journal will want the statement's own form. § marks a heading of methods.md."
)


class Item(NamedTuple):
    number: str
    topic: str
    answered: str = ""
    left: str = ""


def checklist(tables: Sequence[Captioned], shown: Sequence[Shown]) -> bytes:
    items = [
        *_opening(),
        *_data(tables, shown),
        *_analysis(tables, shown),
        *_openness(),
        *_results(tables, shown),
        *_closing(),
    ]
    rows = ((item.number, item.topic, item.answered or "Not answered.", item.left or "Nothing.") for item in items)
    table = markdown.table(["Item", "Topic", "What this run answers, and where", "What you must supply"], rows)
    marks = dict.fromkeys(mark for each in tables for mark in each.marks)
    limits = [markdown.plain(f"Limits of this run's data: {'; '.join(marks)}.")] if marks else []
    return markdown.document(["# Reporting checklist", INTRODUCTION, *limits, table])


def _where(tables: Sequence[Captioned | None], *topics: Topic) -> str:
    numbers = [str(number) for number, table in enumerate(tables, 1) if table and table.topic in topics]
    return f"{'Table' if len(numbers) == 1 else 'Tables'} {listed(numbers)}" if numbers else ""


def _opening() -> list[Item]:
    return [
        Item("1", "Title", left="Name the kind of study, the population and the outcome."),
        Item("2", "Abstract", "§ Results has the counts and the main figures.", "The abstract."),
        Item("3a", "Clinical background", left="Why a model is wanted, and which exist."),
        Item("3b", "Intended use", left="For whom, by whom, and at which step of care."),
        Item("3c", "Health inequalities", left="Those that are known in this population."),
        Item("4", "Aims", "§ Validation says how models were fitted and tested.", "Your question."),
    ]


def _data(tables: Sequence[Captioned], shown: Sequence[Shown]) -> list[Item]:
    clinical = any(each.evidence.data.summary.clinical for each in shown)
    aided = any(each.standing.methods[name].needs_annotation for each in shown for name in each.methods)
    sites = any(each.evidence.data.summary.site for each in shown)
    return [
        Item(
            "5a",
            "Source of the data",
            "§ Data names each set.",
            "How it was gathered, why it was chosen, and whom it represents.",
        ),
        Item("5b", "Dates", left="When the first and the last image were taken."),
        Item(
            "6a",
            "Setting",
            f"{_where(tables, 'patients')}: the patients of each site." * sites,
            "The level of care, and the centres.",
        ),
        Item("6b", "Who was eligible", left="The criteria, with any filter under the setting where."),
        Item("6c", "Treatment", left="Any that was given before the images or the diagnosis."),
        Item(
            "7",
            "Preparing the data",
            "§ Data: resizing, the search for copies, and images left out.",
            "Cameras, and any work on the images before this run.",
        ),
        Item(
            "8a",
            "The outcome",
            "§ Data: the classes of each task.",
            "The reference standard behind the labels, and its timing.",
        ),
        Item("8b", "Who judged the outcome", left="Their number, training and agreement."),
        Item("8c", "Blinding of the outcome", left="Whether those who gave the labels saw these images."),
        Item(
            "9a",
            "Choice of predictors",
            "§ Models: what each method is given.",
            "Why these; any that were tried in earlier runs.",
        ),
        Item(
            "9b",
            "The predictors",
            "§ Models" + ("; § Data names the clinical variables." if clinical else "."),
            "How and when the images were taken" + (", and the clinical variables measured." if clinical else "."),
        ),
        Item(
            "9c",
            "Who judged the predictors",
            "§ Models names the methods that need an expert's annotation."
            if aided
            else "No reported method needs an annotation at test time.",
            "Who annotated, and who assessed any clinical variable." if aided or clinical else "",
        ),
        Item("10", "Size of the study", "§ Data has the counts.", "Why that many patients are enough."),
        Item(
            "11",
            "Missing data",
            "§ Data: images left out"
            + (f", and how gaps were filled; {_where(tables, 'patients')}: their numbers." if clinical else "."),
            "Patients and images that never reached this run, and why.",
        ),
    ]


def _analysis(tables: Sequence[Captioned], shown: Sequence[Shown]) -> list[Item]:
    by_site = any(each.standing.board.protocol == BY_SITE for each in shown)
    apart = any(each.standing.board.train or each.standing.board.protocol == HOLDOUT for each in shown)
    methods = [each.standing.methods[name] for each in shown for name in each.methods]
    weighted, outside = any(map(weighs_classes, methods)), any(method.role == "own" for method in methods)
    subgroups = _where(tables, "subgroups")
    return [
        Item("12a", "Splitting the data", "§ Validation."),
        Item("12b", "Handling of predictors", "§ Models; § Validation.", "That of your own methods." * outside),
        Item(
            "12c",
            "Building the models",
            "§ Models; § Validation.",
            "Any tuning between runs" + (", and your own methods in full." if outside else "."),
        ),
        Item(
            "12d",
            "Differences between centres",
            "§ Validation: each site is left out in turn." * by_site,
            "" if by_site else "Name a site column, or say that there is one centre.",
        ),
        Item(
            "12e",
            "Measures of performance",
            "§ Statistical analysis; captions.md.",
            "Clinical usefulness, such as net benefit, which is not computed.",
        ),
        Item("12f", "Updating a model", "No model was recalibrated on test data."),
        Item("12g", "How predictions were made", "§ Software. The folder datasets/*/predictions has every prediction."),
        Item(
            "13",
            "Uneven classes",
            "§ Models names the methods with weighted classes."
            if weighted
            else "No class weights are set for the reported methods.",
            "Why, and any resampling or weights within your own methods." if weighted or outside else "",
        ),
        Item(
            "14", "Fairness", subgroups and f"{subgroups}: results by subgroup.", "What was done about it, if anything."
        ),
        Item(
            "15",
            "The models' output",
            "§ Statistical analysis: scores and thresholds.",
            "The threshold that suits the intended use.",
        ),
        Item(
            "16",
            "Training against test data",
            f"{_where(tables, 'patients')}: both sides' patients." if apart else "Both come from the same data set.",
            "Differences in setting, eligibility and labels." * apart,
        ),
    ]


def _openness() -> list[Item]:
    return [
        Item("17", "Ethics", left="The approving body, and consent or its waiver."),
        Item("18a", "Funding", left="Its source, and the funders' role."),
        Item("18b", "Competing interests", left="Those of each author."),
        Item("18c", "Protocol", left="Where it is, or that there is none."),
        Item("18d", "Registration", left="Its number, or that there is none."),
        Item("18e", "Access to the data", "§ Data cites any public set.", "Whether and how your own can be had."),
        Item(
            "18f",
            "Access to the code",
            "§ Software. The report's provenance page has the settings.",
            "An address for your settings and any code of your own.",
        ),
        Item("19", "Patients and the public", left="How they took part, or that they did not."),
    ]


def _results(tables: Sequence[Captioned], shown: Sequence[Shown]) -> list[Item]:
    patients, scores = _where(tables, "patients"), _where(tables, "results", "validation", "subgroups")
    external = any(each.standing.board.train for each in shown)
    apart = external or any(each.standing.board.protocol == HOLDOUT for each in shown)
    by_site = any(each.standing.board.protocol == BY_SITE for each in shown)
    of_sites = [each if each.shown and each.shown.standing.board.protocol == BY_SITE else None for each in tables]
    return [
        Item("20a", "Flow of patients", f"§ Data; {patients}.", "The steps before this run, best as a diagram."),
        Item("20b", "The patients", f"{patients}.", "Dates, and characteristics that the sheet does not hold."),
        Item(
            "20c",
            "Test against training patients",
            f"{patients}." if apart else "No fixed or external test set was used.",
            "A comparison of the sites' patients." * by_site,
        ),
        Item(
            "21",
            "Numbers in each analysis",
            "§ Data; the captions of the tables. The folder datasets/*/folds has each fold.",
        ),
        Item(
            "22",
            "The model itself",
            "§ Models describes it; datasets/*/models saves it on request.",
            "The saved model, and its terms of use.",
        ),
        Item(
            "23a",
            "Performance",
            f"{scores}; captions.md.",
            "" if external else "An external validation, or that there was none.",
        ),
        Item(
            "23b",
            "Performance by centre",
            f"{_where(of_sites, 'subgroups')}: each site." * by_site,
            "" if by_site else "That it was not examined.",
        ),
        Item("24", "Results of updating", "No model was updated."),
    ]


def _closing() -> list[Item]:
    return [
        Item(
            "25",
            "Interpretation",
            "§ Results says which leads are clear.",
            "What that means beside earlier work, and for fairness.",
        ),
        Item(
            "26",
            "Limitations",
            "The notes below each table; § Statistical analysis.",
            "Those of the sample, and their likely effect.",
        ),
        Item(
            "27a",
            "Poor input in practice",
            "A saved model flags images that are unlike its training images.",
            "What a user should then do.",
        ),
        Item("27b", "What users must do", left="Their part, and the training that it takes."),
        Item("27c", "Next steps", left="What has to be shown before any use."),
    ]
