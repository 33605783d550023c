"""The report: static pages that need no network."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from cervibench.export import cell_text
from cervibench.report.folio import INDEX, read_folio
from cervibench.report.provenance import provenance, without_names
from cervibench.store import write_bytes
from cervibench.studies.audit import audit
from cervibench.studies.reproduction import reproduction

TABLES = ("reproduction.csv", "benchmark.csv", "audit.csv")


def write_report(settings: Mapping[str, Any], folder: Path) -> None:
    config, home, pages = settings["config"], Path(settings["home"]), folder / "pages"
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["cell"] = cell_text
    environment.globals |= {
        "study_names": config["studies"],
        "dataset_names": [Path(root).name for root in settings["roots"]],
    }

    def render(template: str, path: Path, **context: Any) -> None:
        top = "" if path.parent == folder else "../"
        write_bytes(path, environment.get_template(template).render(top=top, **context).encode())

    def include(source: Path, name: str) -> dict[str, Any]:
        shutil.copytree(source, pages / name, ignore=shutil.ignore_patterns(INDEX, ".*"))
        return read_folio(source) | {"folder": name}

    datasets = {
        Path(root).name: include(Path(root, "comparison"), f"data-{Path(root).name}") for root in settings["roots"]
    }
    for name, folio in datasets.items():
        render("dataset.html", pages / f"data-{name}.html", name=name, folio=folio)

    shown = without_names(config) if config["anonymous_report"] else config
    rows, checks = reproduction(settings["reproduction"]), audit(settings["reproduction"]["published"])
    for study, skipped in settings["reproduction"]["skipped"].items():
        ran = [name for name, reason in skipped.items() if not reason]
        folios = {name: include(folder.parent / "studies" / study / name, f"{study}-{name}") for name in ran}
        text = MarkdownIt("js-default").render(
            (home / "docs" / "studies" / f"{study}.md").read_text("utf-8").partition("\n")[2]
        )
        own = checks[checks["study"] == study].drop(columns="study").to_dict("split", index=False)
        context = {
            "folios": folios,
            "skipped": skipped,
            "audit": own,
            "method": Markup(text),
            "settings": shown[study],
        }
        render("study.html", pages / f"{study}.html", name=study, **context)

    render("provenance.html", pages / "provenance.html", datasets=datasets, **provenance(config, home, folder.parent))
    for name in TABLES:
        shutil.copyfile(folder.parent / name, pages / name)
    failed = checks[~checks["holds"]]["study"].value_counts()
    audits = {
        study: f"{count - failed.get(study, 0)} of {count}" for study, count in checks["study"].value_counts().items()
    }
    headlines = rows[rows["headline"]].to_dict("records")
    render("index.html", folder / "index.html", datasets=datasets, headlines=headlines, audits=audits, tables=TABLES)
