import re

import pytest

from cervibench.store import write_picture
from pictures import blurred_noise
from project import HOME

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
