"""Kills, damaged files and a full disk give an error or a rebuild, never a wrong number. Our message comes last."""

import resource

import filelock
import pandas as pd
import pytest

from cervibench.errors import InputError
from cervibench.workflow.config_files import check_config_files
from cervibench.workflow.ending import Ending
from cervibench.workflow.launch import lock_results
from project import Project, call, differences


def last_words(output):
    """Our messages, each with all that follows it. Nothing before them may look like a crash."""
    before, *messages = output.split("\ncervibench: ")
    assert not [word for word in ("Traceback", "Exception", "Error:", "user request", "cervibench: ") if word in before]
    return [message.strip() for message in messages]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("undisturbed"), patients=6)
    project.run()
    return project


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_job_that_failed_after_a_change_is_not_forgotten(tmp_path):
    """Its output is gone and later files are still there, which by itself Snakemake takes for finished work."""
    project = Project(tmp_path, studies=[], features={"own": {"function": "own.py:feature", "settings": {"value": 1}}})
    (tmp_path / "own.py").write_text(FLAKY)
    project.run("features")
    project.settings["features"]["own"]["settings"]["value"] = 2
    (tmp_path / "broken").touch()
    output = project.run("features", fails=True)
    assert "Traceback" in output and "AssertionError" in output and "cervibench: " not in output
    (tmp_path / "broken").unlink()
    project.run("features")
    assert set(pd.read_parquet(project.data / "features/own.parquet")["values[0]"]) == {2}


def test_a_second_run_at_the_same_time_is_refused(tmp_path):
    project = Project(tmp_path)
    project.results.mkdir()
    with filelock.FileLock(project.results / ".lock"):
        assert last_words(project.run("features", fails=True)) == ["another run is writing to results"]


def test_a_file_in_place_of_the_results_folder_is_refused(tmp_path):
    (tmp_path / "results").touch()
    with pytest.raises(InputError, match=r"results_dir: .* cannot be written to"):
        lock_results(tmp_path / "results")


def test_each_failed_check_has_its_message_at_the_end(tmp_path):
    project = Project(tmp_path / "work", patients=4, studies=[])
    project.settings["datasets"]["other"] = dict(project.settings["datasets"]["mine"])
    (project.folder / "data/images/p001_0.png").write_text("no picture")
    targets = [f"results/datasets/{name}/samples.csv" for name in ("mine", "other")]
    command = project.command(*targets, "--keep-going", "--configfile", "work/mine.yaml", "--directory", "work")

    first, second = last_words(call(command, tmp_path, fails=True))
    assert "data set mine" in first and "p001_0.png" in first
    assert second == first.replace("data set mine", "data set other")


def test_bad_input_that_is_found_after_the_check_ends_with_its_message(tmp_path):
    project = Project(tmp_path, patients=6, studies=[])
    (message,) = last_words(project.run("results/datasets/mine/preprocessed/original/nobody.png", fails=True))
    assert "nobody" in message and "\n" not in message


def test_only_a_jobs_last_attempt_in_this_run_is_quoted(tmp_path):
    ending = Ending()
    earlier, retried, first, second, absent = logs = [tmp_path / f"{number}.log" for number in range(5)]
    earlier.write_text("\ncervibench: mended since\n")
    for log in logs:
        ending.job_started(log)
        ending.job_failed(log)
    ending.job_started(retried)
    retried.write_text("\ncervibench: printed by a job that went well\n")
    for log in (first, second):
        log.write_text("progress\ncervibench: two\n  lines\n")
    assert not absent.exists() and ending.messages() == ["two\n  lines"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a: 1\nb: [2\nc: 3\n", r"is not valid YAML: .* \(line 2\), expected .* \(line 3\)"),
        (b"a:\n\tb: 1\n", r"is not valid YAML: .*\\t.* \(line 2\)"),
        (b"# nothing\n", "holds no settings"),
        ("a: \u00e9".encode("utf-16"), "is not UTF-8"),
        (b"a: 2024-13-01", "cannot be read"),
    ],
)
def test_a_malformed_config_file_is_named(tmp_path, content, message):
    (tmp_path / "mine.yaml").write_bytes(content)
    with pytest.raises(InputError, match=f"mine.yaml: {message}"):
        check_config_files(["--cores", "2", f"--configfile={tmp_path / 'mine.yaml'}"])


def test_a_missing_config_file_is_named(tmp_path):
    (tmp_path / "good.json").write_text('{\n\t"studies": []\n}')
    with pytest.raises(InputError, match=r"^absent.yaml: this config file does not exist. `cervibench init`"):
        check_config_files(["--configfile", "absent.yaml", "--config", "a=1"])
    with pytest.raises(InputError, match=r"^features: .* name it before --configfile"):
        check_config_files(["--configfile", str(tmp_path / "good.json"), "features"])


@pytest.mark.slow
def test_a_full_disk_is_an_error_and_loses_nothing(tmp_path, undisturbed):
    project = Project(tmp_path, patients=6)
    project.run("features")

    def no_large_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    call(project.command("benchmark"), tmp_path, fails=True, preexec_fn=no_large_files)
    assert not (project.results / "benchmark.csv").exists()
    project.run("benchmark")
    assert (project.results / "benchmark.csv").read_bytes() == (undisturbed.results / "benchmark.csv").read_bytes()


@pytest.mark.slow
def test_a_damaged_file_of_each_kind_is_rebuilt(tmp_path, undisturbed):
    project = undisturbed.copy(tmp_path)
    files = [path for path in sorted(project.results.rglob("*")) if path.is_file() and path.stat().st_size]
    for path in {(path.parent, path.suffix): path for path in files if path.suffix != ".log"}.values():
        content = bytearray(path.read_bytes())
        content[::23] = bytes(byte ^ 0x10 for byte in content[::23])
        path.write_bytes(content)
    project.run()
    # A damaged document cannot be told from one that its author has edited, and so is kept beside the new one.
    kept = [f"manuscript/{name}" for name in ("methods.edited-1.md", "tables.edited-1.docx", "tables.edited-1.tex")]
    assert differences(project.results, undisturbed.results) == kept
