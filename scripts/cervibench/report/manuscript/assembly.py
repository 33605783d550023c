"""All of the folder `manuscript`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from cervibench.claims import Claims
from cervibench.figures.page import PageWriter
from cervibench.paths import Paths, manuscript_record
from cervibench.report.evidence import Evidence
from cervibench.report.held_up import Headline
from cervibench.report.manuscript import figures, markdown, methods_text, results_text, tex, word
from cervibench.report.manuscript.checklist import checklist
from cervibench.report.manuscript.choice import Shown, all_shown
from cervibench.report.manuscript.keeping import write_documents
from cervibench.report.manuscript.tables import Captioned, all_tables
from cervibench.specs import Weights
from cervibench.studies.declaration import Coverage
from cervibench.wording import as_note


class Manuscript:
    def __init__(
        self,
        datasets: Sequence[Evidence],
        facts: methods_text.RunFacts,
        *,
        studies: Sequence[Coverage],
        headlines: Sequence[Headline],
        weights: Sequence[Weights],
        versions: Mapping[str, str],
        anonymous: bool,
    ) -> None:
        self.datasets = sorted(datasets, key=lambda each: not each.description.own)
        self.facts, self.studies, self.headlines = facts, studies, headlines
        self.weights, self.versions = weights, versions
        self.shown: list[Shown] = list(all_shown(self.datasets))
        self.tables: list[Captioned] = all_tables(self.datasets, self.shown, anonymous)

    def write(self, paths: Paths, claims: Claims) -> list[str]:
        """Returns the documents' names."""
        documents = {
            "tables.tex": tex.document(self.tables).encode(),
            "tables.docx": word.document(self.tables),
            "captions.md": self._figures(paths, claims),
            "methods.md": markdown.document([*self._methods(), *self._results(), *self._references()]),
            "checklist.md": checklist(self.tables, self.shown),
        }
        files = {Path(paths.manuscript_document.format(document=name)): content for name, content in documents.items()}
        write_documents(files, claims, manuscript_record(paths.results))
        return list(documents)

    def _figures(self, paths: Paths, claims: Claims) -> bytes:
        """Returns their captions."""
        blocks = ["# Figures", "Each is in the folder figures, as PDF and as PNG, 85 mm wide."]
        for shown in self.shown:
            marks = shown.evidence.data.summary.marks
            page = PageWriter(
                lambda **name: Path(paths.manuscript_figure.format(**name)), claims, marks, True, figures.DPI
            )
            figures.write_figures(shown, page)
            for item in page.items:
                blocks += markdown.section(markdown.plain(item.name), [f"{item.text} {as_note(marks)}"], level=2)
        return markdown.document(blocks)

    def _methods(self) -> list[str]:
        facts, shown = self.facts, self.shown
        validation = [methods_text.validation_paragraph(each, facts) for each in self.datasets]
        return [
            "## Methods",
            *markdown.section("Data", (methods_text.data_paragraph(each, facts) for each in self.datasets)),
            *markdown.section("Models", methods_text.model_paragraphs(shown, self.weights)),
            *markdown.section("Validation", [*validation, methods_text.training_paragraph(shown)]),
            *markdown.section("Statistical analysis", methods_text.statistics_paragraphs(shown, facts)),
            *markdown.section("Software", [methods_text.software_paragraph(self.versions, facts)]),
        ]

    def _results(self) -> list[str]:
        by_name = {each.data.name: each for each in self.datasets}
        return [
            *markdown.section("Results", results_text.result_paragraphs(self.tables), level=2),
            *markdown.section(
                "Reproduction of published figures", results_text.paper_paragraphs(self.headlines, by_name)
            ),
        ]

    def _references(self) -> list[str]:
        cited = methods_text.references(self.datasets, self.weights, self.facts)
        cited += [study.paper.citation for study in self.studies]
        return ["## References", "\n".join(f"- {markdown.plain(each)}." for each in sorted(set(filter(None, cited))))]
