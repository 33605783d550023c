"""Reading the report and the manuscript as their readers do."""

import re
import shutil
import subprocess

import pandas as pd
import pytest
from bs4 import BeautifulSoup

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex on PATH")
NUMBER = r"[+−]?\d\.\d+"
COMPARISON = re.compile(
    rf"(clearly beats|has no clear lead over|clearly falls behind) the (second|best control), “([^”]+)” "
    rf"\(({NUMBER}), joint interval ({NUMBER}) to ({NUMBER})\)"
)


def page_of(path):
    page = BeautifulSoup(path.read_text(), "html.parser")
    for hidden in page(["style", "script"]):
        hidden.decompose()
    return page


def number(text):
    return float(text.replace("−", "-"))


def checked_verdicts(results, dataset):
    """Hold each verdict of a data set's page to benchmark.csv. Returns its verbs by (section, rival)."""
    page = page_of(results / f"report/pages/data-{dataset}.html")
    benchmark = pd.read_csv(results / "benchmark.csv").query("dataset == @dataset and metric in ('auc', 'dice')")
    rows = benchmark.set_index(["task", "protocol", "method"]).sort_index()
    titles = {code.text: code.find_previous("dt").text for code in page.select("dl code")}

    verbs = {}
    for task, protocol in benchmark[["task", "protocol"]].drop_duplicates().itertuples(index=False):
        ending = "" if protocol == "leak_free" else f"_{protocol}"
        if not (heading := page.find("h2", id=task + ending)):
            continue
        sentence, scores = heading.find_next("p").text, rows.loc[task, protocol]["value"]
        codes = {titles[method]: method for method in scores.index if method in titles}
        best = codes[re.search("“([^”]+)”", sentence)[1]]
        assert f" {scores[best]:.3f} (" in sentence
        for verb, rival, title, *stated in COMPARISON.findall(sentence):
            if rival == "second":
                behind = rows.loc[task, f"from_leader{ending}", codes[title]]
                low, high = -behind["ci_high"], -behind["ci_low"]
            else:
                low, high = rows.loc[task, f"over_control{ending}", best][["ci_low", "ci_high"]]
            assert list(map(number, stated)) == pytest.approx(
                [scores[best] - scores[codes[title]], low, high], abs=6e-4
            )
            assert verb == (
                "clearly beats" if low > 0 else "clearly falls behind" if high < 0 else "has no clear lead over"
            )
            verbs[task + ending, rival] = verb
    return verbs


def compiled(folder, source, engine="pdflatex"):
    """The log of a document that compiles, and in which nothing passes the edge of the page."""
    (folder / "document.tex").write_text(source)
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "document.tex"]
    log = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace").stdout
    assert "Output written" in log, log[-2000:]
    assert not re.findall("Overfull.*|Float too large.*|Missing character.*", log)
    return log


def as_article(tables, options=""):
    """Each on a page of its own, with no package but booktabs."""
    body = "\\clearpage\n".join(tables)
    return f"\\documentclass[{options}]{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{body}\\end{{document}}"
