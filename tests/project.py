"""A user's folder with generated pictures, in which tests run the real workflow."""

import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

from cervibench.datasets import phantoms

HOME = Path(__file__).resolve().parents[1]
QUICK = {
    "studies": ["glcm"],
    "reference": {"enabled": False},
    "evaluation": {"folds": 3, "repeats": 1, "inner_folds": 2, "resamples": 100},
    "glcm": {"draws": 3},
}


class Project:
    def __init__(self, folder, modality="cytology", patients=12, **settings):
        self.folder, self.home = Path(folder), HOME
        phantoms.generate(self.folder / "data", modality, patients, 2, seed=1)
        self.sheet = self.folder / "data" / "samples.csv"
        mine = {"samples": "data/samples.csv", "modality": modality, "positive": ["moderate", "severe"]}
        self.settings = QUICK | {"datasets": {"mine": mine}} | settings
        self.results = self.folder / "results"
        self.data = self.results / "datasets" / "mine"

    def command(self, *arguments, cores=2):
        (self.folder / "mine.yaml").write_text(yaml.safe_dump(self.settings))
        start = [sys.executable, "-m", "snakemake", "--configfile", "mine.yaml", "--cores", str(cores)]
        return [*start, "--snakefile", str(self.home / "Snakefile"), *map(str, arguments)]

    def run(self, *arguments, cores=2, fails=False):
        return call(self.command(*arguments, cores=cores), self.folder, fails)

    def table(self, name):
        return pd.read_csv(self.results / name)

    def times(self, pattern):
        return {str(path.relative_to(self.data)): path.stat().st_mtime_ns for path in self.data.glob(pattern)}


def call(command, folder, fails=False, **options):
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    assert bool(done.returncode) == fails, done.stdout[-6000:]
    return done.stdout


def cervibench(folder, *arguments, fails=False):
    return call([Path(sys.executable).with_name("cervibench"), *map(str, arguments)], folder, fails)


def jobs_run(output):
    """The logs of the jobs that ran, such as stages/mine/glcm/0-of-1."""
    return set(re.findall(r"log: \S*logs/(\S+)\.log", output))


def changed(before, after):
    return {name for name in before | after if before.get(name) != after.get(name)}
