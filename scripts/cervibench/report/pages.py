"""The report: static pages that need no network."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from markdown_it import MarkdownIt
from markupsafe import Markup

from cervibench.atomic import write_bytes
from cervibench.claims import Claims
from cervibench.figures.page import FORMATS, Page, PageWriter
from cervibench.figures.table import from_frame, table_of
from cervibench.paths import Paths
from cervibench.report.contents import CurvePage, DatasetPage, StudyPage
from cervibench.report.glossary import Glossary, every_term
from cervibench.report.held_up import headlines, verdict_terms
from cervibench.report.shown_settings import ShownSettings
from cervibench.report.summary import Summary
from cervibench.studies.declaration import Coverage
from cervibench.wording import as_note, capital, counted

SHARP = 220  # dots an inch, for the first page's narrow charts


class Report:
    def __init__(
        self,
        paths: Paths,
        claims: Claims,
        *,
        templates: Iterable[str],
        datasets: Sequence[DatasetPage],
        studies: Sequence[Coverage],
        settings: ShownSettings,
        audit: pd.DataFrame,
    ) -> None:
        self.paths, self.claims = paths, claims
        self.datasets, self.studies, self.settings, self.audit = datasets, studies, settings, audit
        self.environment = jinja2.Environment(
            loader=jinja2.DictLoader({Path(file).name: Path(file).read_text("utf-8") for file in templates}),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.environment.filters |= {"as_note": as_note, "capital": capital, "counted": counted}
        self.environment.globals |= {
            "studies": studies,
            "datasets": datasets,
            "every_term": every_term,
            "verdict_terms": verdict_terms,
        }
        self.titles = {data.dataset: data.description.title for data in datasets}

    def write_dataset_pages(self, curves: Sequence[CurvePage]) -> None:
        for data in self.datasets:
            name = f"data-{data.dataset}"
            self._copy_items(data.page, name, self.paths.comparison_file, dataset=data.dataset)
            own_curves = [each.page for each in curves if each.dataset == data.dataset]
            for page in own_curves:
                self._copy_items(page, name, self.paths.learning_curve, dataset=data.dataset)
            self._write_page(name, "dataset.html", data=data, curves=own_curves, folder=name)

    def write_study_pages(self, results: Sequence[StudyPage], texts: Mapping[str, str]) -> None:
        """`texts` names each study's page in the docs."""
        for study in self.studies:
            own = [result for result in results if result.study == study.name]
            for result in own:
                folder = f"{study.name}-{result.dataset}"
                self._copy_items(result.page, folder, self.paths.study_file, study=study.name, dataset=result.dataset)

            without_title = Path(texts[study.name]).read_text("utf-8").partition("\n")[2]
            checks = self.audit[self.audit["study"] == study.name][["claim", "holds", "finding", "assumption"]]
            settings = self.settings.section(study.name)
            self._write_page(
                study.name,
                "study.html",
                study=study,
                results=own,
                titles=self.titles,
                tasks={(data.dataset, each.task.code): each.task for data in self.datasets for each in data.results},
                audit=from_frame(checks),
                method=Markup(MarkdownIt("js-default").render(without_title)),
                settings=table_of({"setting": settings, "value": settings.values()}),
            )

    def write_provenance(
        self, date: str, commit: str, versions: Mapping[str, str], seconds: Mapping[str, float]
    ) -> None:
        self._write_page(
            "provenance",
            "provenance.html",
            date=date,
            commit=commit,
            versions=table_of({"software": versions, "version": versions.values()}),
            seconds=table_of({"stage": seconds, "seconds": map(round, seconds.values())}),
            settings=self.settings.text,
        )

    def write_index(
        self, path: str, results: Sequence[StudyPage], reproduction: pd.DataFrame, tables: Iterable[str]
    ) -> None:
        sources = list(map(Path, tables))
        self._copy({source: self._file(source.stem, "csv") for source in sources})
        summary = Summary(
            PageWriter(lambda name, format: self._file(f"summary/{name}", format), self.claims, (), False, SHARP),
            self.datasets,
            studies=self.studies,
            headlines=list(headlines(reproduction, self.studies, results)),
            audit_findings=self.audit["study"][~self.audit["holds"]].value_counts().to_dict(),
        )
        self._render(path, "index.html", top="", page=summary.write(), tables=[source.name for source in sources])

    def _write_page(self, name: str, template: str, **context: Any) -> None:
        path = self._file(name, "html")
        self.claims.add([path])
        self._render(path, template, top="../", **context)

    def _render(self, path: str | Path, template: str, **context: Any) -> None:
        write_bytes(path, self.environment.get_template(template).render(glossary=Glossary(), **context).encode())

    def _copy_items(self, page: Page, folder: str, pattern: str, **wildcards: str) -> None:
        copies = {}
        for item in page.items:
            for suffix in FORMATS.get(item.kind, ()):
                source = Path(pattern.format(name=item.name, format=suffix, **wildcards))
                copies[source] = self._file(f"{folder}/{item.name}", suffix)
        self._copy(copies)

    def _copy(self, copies: Mapping[Path, Path]) -> None:
        self.claims.add(copies.values())
        for source, copy in copies.items():
            write_bytes(copy, source.read_bytes())

    def _file(self, page: str, suffix: str) -> Path:
        return Path(self.paths.report_file.format(page=page, format=suffix))
