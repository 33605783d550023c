"""The wheel carries the whole workflow."""

import os
import sys
import zipfile

from project import HOME, Project, call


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
