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
from cervibench.export import cell_text
from cervibench.figures.page import FORMATS, Page
from cervibench.paths import Paths
from cervibench.report.contents import CurvePage, DatasetPage, StudyPage
from cervibench.report.shown_settings import ShownSettings
from cervibench.studies.declaration import Coverage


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
        self.environment.filters["cell"] = cell_text
        self.environment.globals["study_names"] = [study.name for study in studies]
        self.environment.globals["dataset_names"] = [data.dataset for data in datasets]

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
            self._write_page(
                study.name,
                "study.html",
                study=study,
                results=own,
                audit=checks.to_dict("split", index=False),
                method=Markup(MarkdownIt("js-default").render(without_title)),
                settings=self.settings.section(study.name),
            )

    def write_provenance(self, commit: str, versions: Mapping[str, str], seconds: Mapping[str, float]) -> None:
        facts = {"commit": commit, "versions": versions, "seconds": seconds, "settings": self.settings.text}
        self._write_page("provenance", "provenance.html", datasets=self.datasets, **facts)

    def write_index(self, path: str, reproduction: pd.DataFrame, tables: Iterable[str]) -> None:
        sources = list(map(Path, tables))
        self._copy({source: self._file(source.stem, "csv") for source in sources})
        problems = self.audit[~self.audit["holds"]]
        page = self.environment.get_template("index.html").render(
            top="",
            datasets=self.datasets,
            headlines=reproduction[reproduction["headline"]].to_dict("records"),
            audits=problems["study"].value_counts().to_dict(),
            assumed=problems["study"][problems["assumption"] != ""].value_counts().to_dict(),
            tables=[source.name for source in sources],
        )
        write_bytes(path, page.encode())

    def _write_page(self, name: str, template: str, **context: Any) -> None:
        path = self._file(name, "html")
        self.claims.add([path])
        write_bytes(path, self.environment.get_template(template).render(top="../", **context).encode())

    def _copy_items(self, page: Page, folder: str, pattern: str, **wildcards: str) -> None:
        copies = {}
        for item in page.items:
            for suffix in FORMATS[item.kind]:
                source = Path(pattern.format(name=item.name, format=suffix, **wildcards))
                copies[source] = self._file(f"{folder}/{item.name}", suffix)
        self._copy(copies)

    def _copy(self, copies: Mapping[Path, Path]) -> None:
        self.claims.add(copies.values())
        for source, copy in copies.items():
            write_bytes(copy, source.read_bytes())

    def _file(self, page: str, suffix: str) -> Path:
        return Path(self.paths.report_file.format(page=page, format=suffix))
