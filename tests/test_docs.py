import re
import sys

import pytest

from cervibench.store import write_picture
from pictures import blurred_noise
from project import HOME, call, cervibench, jobs_run

PAGES = [*HOME.glob("*.md"), *HOME.glob("docs/**/*.md"), HOME / "config/README.md", HOME / "results/README.md"]


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert links and not [(page.name, link) for page, link in links if not (page.parent / link).exists()]


def test_the_python_example_runs(tmp_path, monkeypatch):
    write_picture(tmp_path / "cell.png", blurred_noise((64, 64)))
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(re.search(r"```python\n(.*?)```", (HOME / "docs/development.md").read_text(), re.DOTALL)[1], names)
    assert names["lbp"](names["gray"]).sum() == pytest.approx(1)


@pytest.mark.slow
def test_the_worked_example_runs(tmp_path):
    page = (HOME / "docs/worked-example.md").read_text()
    data, manuscript = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    init, check, run = (command.split() for command in re.findall(r"^    cervibench (.*)", page, re.MULTILINE))
    call([sys.executable, HOME / "docs/example/make_clinic.py"], tmp_path)
    assert all(line in page for line in (tmp_path / "clinic/sheet.csv").read_text().splitlines()[:3])
    cervibench(tmp_path, *init)
    (tmp_path / "mine.yaml").write_text(data)
    cervibench(tmp_path, *check)
    cervibench(tmp_path, *run)

    text = tmp_path / "results/manuscript/methods.md"
    text.write_text("My own words.")
    (tmp_path / "mine.yaml").write_text(data + manuscript.replace("reference:", "referense:"))
    assert "no method called referense; did you mean reference?" in cervibench(tmp_path, *run, fails=True)
    (tmp_path / "mine.yaml").write_text(data + manuscript)
    assert jobs_run(cervibench(tmp_path, *run)) == {"manuscript", "report"}
    assert "Pilot cohort, CIN2+ against CIN1" in text.read_text() and "“Combined model” has AUC" in text.read_text()
    assert text.with_name("methods.edited-1.md").read_text() == "My own words."
