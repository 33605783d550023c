"""Kills, damaged files and a full disk give an error or a rebuild, never a wrong number."""

import os
import resource
import shutil
import signal
import subprocess
import time

import filelock
import pandas as pd
import pytest

from project import Project, call


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("undisturbed"))
    project.run("benchmark")
    return project


def kill_when(project, pattern):
    """Kill Snakemake and all its jobs, with no chance to clean up, once a file matching `pattern` is there."""
    process = subprocess.Popen(
        project.command("benchmark"), cwd=project.folder, stderr=subprocess.DEVNULL, start_new_session=True
    )
    while not any(project.data.glob(pattern)):
        assert process.poll() is None
        time.sleep(0.002)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert not (project.results / "benchmark.csv").exists()


def same_tables(project, undisturbed):
    return (project.results / "benchmark.csv").read_bytes() == (undisturbed.results / "benchmark.csv").read_bytes()


def test_kills_during_the_check_features_and_training(tmp_path, undisturbed):
    project = Project(tmp_path)
    for pattern in ("preprocessed/original/*.png", "features/glcm/*.npz", "predictions/binary/leak_free/glcm_svm*.csv"):
        kill_when(project, pattern)
    project.run("benchmark")
    assert same_tables(project, undisturbed)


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
    project = Project(tmp_path)
    project.run("features")

    def no_large_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    call(project.command("benchmark"), tmp_path, fails=True, preexec_fn=no_large_files)
    assert not (project.results / "benchmark.csv").exists()
    project.run("benchmark")
    assert same_tables(project, undisturbed)


def damage(path):
    content = bytearray(path.read_bytes())
    for at in range(60, len(content), 23):
        content[at] ^= 0x10
    path.write_bytes(content)


def test_damaged_files_are_rebuilt_or_named(tmp_path, undisturbed):
    project = Project(tmp_path)
    project.run("features")
    for name in ("features/glcm/p001_0.npz", "preprocessed/denoised/p001_0.png", "cache/nucleus/p002_0.npz"):
        damage(project.data / name)
    (project.data / "samples.csv").write_text("image,label\n")
    project.run("benchmark", "--forcerun", "shard")
    assert same_tables(project, undisturbed)

    damage(project.data / "features/glcm.parquet")
    assert "glcm.parquet is missing or damaged" in project.run("benchmark", fails=True)
    (project.data / "features/glcm.parquet").unlink()
    shutil.rmtree(project.data / "cache")
    project.run("benchmark")
    assert same_tables(project, undisturbed)
