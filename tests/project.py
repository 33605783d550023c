"""A user's folder with generated pictures, in which tests run the real workflow."""

import copy
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import yaml

from cervibench.datasets import phantoms

HOME = Path(__file__).resolve().parents[1]
QUICK = {
    "studies": ["glcm"],
    "reference": {"enabled": False},
    "evaluation": {"folds": 3, "repeats": 1, "inner_folds": 2, "resamples": 100},
    "glcm": {"draws": 3, "readings": None},
    "anfis": {"draws": 3, "readings": None},
    "ridgelet": {"draws": 2, "readings": None},
}


class Project:
    def __init__(self, folder, modality="cytology", patients=12, **settings):
        self.folder, self.home = Path(folder), HOME
        phantoms.generate(self.folder / "data", modality, patients, 2, seed=1)
        mine = {"samples": "data/samples.csv", "modality": modality, "positive": ["moderate", "severe"]}
        self.settings = copy.deepcopy(QUICK | {"datasets": {"mine": mine}} | settings)

    @property
    def sheet(self):
        return self.folder / "data" / "samples.csv"

    @property
    def results(self):
        return self.folder / self.settings.get("results_dir", "results")

    @property
    def data(self):
        return self.results / "datasets" / "mine"

    def copy(self, folder):
        """The same project in another folder, so that no test depends on another."""
        other = copy.deepcopy(self)
        other.folder = shutil.copytree(self.folder, folder, dirs_exist_ok=True)
        return other

    def clone_workflow(self, folder):
        """Run from a copy of the workflow, which a test may edit."""
        for name in ("rules", "scripts", "config", "envs", "profiles", "docs"):
            shutil.copytree(HOME / name, folder / name)
        shutil.copy(HOME / "Snakefile", folder)
        self.home = folder

    def command(self, *arguments, cores=2):
        (self.folder / "mine.yaml").write_text(yaml.safe_dump(self.settings))
        start = [sys.executable, "-m", "snakemake", "--configfile", "mine.yaml", "--cores", str(cores)]
        return [*start, "--snakefile", str(self.home / "Snakefile"), *map(str, arguments)]

    def run(self, *arguments, cores=2, fails=False, **options):
        return call(self.command(*arguments, cores=cores), self.folder, fails, **options)

    def kill(self, target, when):
        """Kill Snakemake and all its jobs, with no chance to clean up. False if the run had ended by then."""
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(self.command(target), cwd=self.folder, start_new_session=True, **quiet)
        while not when():
            if process.poll() is not None:
                return False
            time.sleep(0.002)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        return True

    def cold(self, target):
        """The folder of a run from nothing, with the same settings."""
        shutil.rmtree(self.folder / "cold", ignore_errors=True)
        self.run(target, "--config", "results_dir=cold")
        return self.folder / "cold"

    def table(self, name):
        return pd.read_csv(self.results / name)

    def times(self, pattern):
        return {str(path.relative_to(self.data)): path.stat().st_mtime_ns for path in self.data.glob(pattern)}


def call(command, folder, fails=False, **options):
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    assert bool(done.returncode) == fails, done.stdout[-6000:]
    return done.stdout


def cervibench(folder, *arguments, fails=False, **options):
    return call([Path(sys.executable).with_name("cervibench"), *map(str, arguments)], folder, fails, **options)


def jobs_run(output):
    """The logs of the jobs that ran, such as stages/mine/glcm/0-of-1."""
    return set(re.findall(r"log: \S*logs/(\S+)\.log", output))


def changed(before, after):
    return {name for name in before | after if before.get(name) != after.get(name)}


def contents(results):
    """Each file's bytes by its name. Of those that hold times or the folder's own path, only the name counts."""
    found = {}
    for path in results.rglob("*"):
        name = path.relative_to(results).as_posix()
        if path.is_file() and path.name not in (".lock", ".snakemake_timestamp", "adopted.json"):
            timed = re.match(r"logs/|\.cervibench/|datasets/[^/]+/cache/(?!jobs/)[^/]+/|.*provenance", name)
            found[name] = None if timed else path.read_bytes()
    return found


def differences(first, second):
    one, other = contents(first), contents(second)
    return sorted(name for name in one | other if one.get(name, "absent") != other.get(name, "absent"))
