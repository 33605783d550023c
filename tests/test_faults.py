"""Kills, damaged files and a full disk give an error or a rebuild, never a wrong number."""

import resource

import filelock
import pandas as pd
import pytest

from project import Project, call, differences


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("undisturbed"), patients=6)
    project.run()
    return project


def test_kills_during_the_check_features_training_and_drawing(tmp_path, undisturbed):
    project = Project(tmp_path, patients=6)
    for pattern in ("preprocessed/original/*", "features/glcm/*", "predictions/*/*/glcm_svm*", "comparison/*.png"):
        assert project.kill("all", when=lambda pattern=pattern: any(project.data.glob(pattern)))
        assert not (project.results / "report/index.html").exists()
    project.run()
    assert not differences(project.results, undisturbed.results)


FLAKY = """
import pathlib

def feature(rgb, value):
    assert not pathlib.Path("broken").exists()
    return [value]
"""


def test_a_job_that_failed_after_a_change_is_not_forgotten(tmp_path):
    """Its output is gone and later files are still there, which by itself Snakemake takes for finished work."""
    project = Project(tmp_path, studies=[], features={"own": {"function": "own.py:feature", "settings": {"value": 1}}})
    (tmp_path / "own.py").write_text(FLAKY)
    project.run("features")
    project.settings["features"]["own"]["settings"]["value"] = 2
    (tmp_path / "broken").touch()
    project.run("features", fails=True)
    (tmp_path / "broken").unlink()
    project.run("features")
    assert set(pd.read_parquet(project.data / "features/own.parquet")["values[0]"]) == {2}


def test_a_second_run_at_the_same_time_is_refused(tmp_path):
    project = Project(tmp_path)
    project.results.mkdir()
    with filelock.FileLock(project.results / ".lock"):
        assert "another run is writing" in project.run("features", fails=True)


def test_a_full_disk_is_an_error_and_loses_nothing(tmp_path, undisturbed):
    project = Project(tmp_path, patients=6)
    project.run("features")

    def no_large_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    call(project.command("benchmark"), tmp_path, fails=True, preexec_fn=no_large_files)
    assert not (project.results / "benchmark.csv").exists()
    project.run("benchmark")
    assert (project.results / "benchmark.csv").read_bytes() == (undisturbed.results / "benchmark.csv").read_bytes()


def test_a_damaged_file_of_each_kind_is_rebuilt(tmp_path, undisturbed):
    project = undisturbed.copy(tmp_path)
    files = [path for path in sorted(project.results.rglob("*")) if path.is_file() and path.stat().st_size]
    for path in {(path.parent, path.suffix): path for path in files if path.suffix != ".log"}.values():
        content = bytearray(path.read_bytes())
        content[::23] = bytes(byte ^ 0x10 for byte in content[::23])
        path.write_bytes(content)
    project.run()
    assert not differences(project.results, undisturbed.results)
