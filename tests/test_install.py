"""The pins hold, any folder will do, and the wheel carries the whole workflow."""

import os
import re
import site
import sys
import venv
import zipfile
from importlib.metadata import version

import pytest

from project import HOME, Project, call


def test_the_pins_are_what_is_installed_and_every_file_names_one_python():
    pins = "".join((HOME / "envs" / name).read_text() for name in ("requirements.txt", "requirements-dev.txt"))
    wanted = dict(re.findall(r"^([\w-]+)==(\S+)", pins, re.MULTILINE))
    assert "torch" in wanted and wanted == {name: version(name).partition("+")[0] for name in wanted}
    python = (HOME / ".python-version").read_text().strip()
    spellings = {"pyproject.toml": '">={}"', "envs/environment.yaml": "python ={}", "README.md": "Python {}"}
    for name, text in spellings.items():
        assert text.format(python) in (HOME / name).read_text()


def test_folders_may_have_spaces_and_quotes_in_their_names(tmp_path):
    environment = tmp_path / "Ann's env"
    venv.create(environment, symlinks=True)
    packages = next(environment.glob("lib/*/site-packages"))
    (packages / "ours.pth").write_text("\n".join(site.getsitepackages()))
    project = Project(tmp_path / 'the "real" work', patients=4, studies=[], results_dir='Ann\'s "new" results')
    project.clone_workflow(tmp_path / "Ann's clone")

    _, *arguments = project.command(f"{project.settings['results_dir']}/datasets/mine/samples.csv")
    call([environment / "bin/python", *arguments], project.folder)
    assert len(project.table("datasets/mine/samples.csv")) == 8


@pytest.mark.slow
def test_a_wheel_runs_in_an_empty_folder(tmp_path):
    call([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, HOME], tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    project = Project(tmp_path / "work")
    project.command()

    def cervibench(*arguments, fails=False):
        command = [sys.executable, "-c", "from cervibench.cli import main; main()", *arguments]
        return call(command, project.folder, fails, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")})

    output = cervibench("run", "--cores", "2", "--configfile", "mine.yaml")
    assert str(tmp_path / "site/cervibench/bundled/Snakefile") in output
    assert "Amole" in (project.results / "report/pages/glcm.html").read_text()
    cervibench("init")
    assert "samples: sheet.csv" in (project.folder / "cervibench.yaml").read_text()
    assert "exists already" in cervibench("init", fails=True)
