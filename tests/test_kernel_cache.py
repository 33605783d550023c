"""Compiled kernels are cached where the package cannot be written to, even when jobs start together."""

import os
import shutil
import subprocess
import sys

from project import HOME

USE = (
    "import numpy as np; from cervibench.features import ternary as t;"
    "print(t.eltp(np.zeros((4, 4), np.uint8))[0], sum(t._count.stats.cache_hits.values()))"
)


def test_the_cache_moves_to_the_users_folder(tmp_path):
    package = shutil.copytree(
        HOME / "scripts/cervibench", tmp_path / "cervibench", ignore=shutil.ignore_patterns("__pycache__")
    )
    (package / "features/__pycache__").write_text("")  # a file in the folder's place stops even root
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}

    def start():
        return subprocess.Popen([sys.executable, "-c", USE], env=environment, stdout=subprocess.PIPE, text=True)

    together = [start() for _ in range(3)]
    assert [job.communicate()[0].split()[0] for job in together] == ["1.0"] * 3
    assert start().communicate()[0].split() == ["1.0", "1"]


def test_each_processor_has_cache_files_of_its_own(tmp_path):
    """So nodes that share the folder never write one index, and none can load another's machine code."""

    def start(processor):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(HOME / "scripts")} | processor
        return subprocess.Popen([sys.executable, "-c", USE], env=environment, stdout=subprocess.PIPE, text=True)

    processors = [{}, {"NUMBA_CPU_NAME": "generic"}]
    for hits in ("0", "1"):
        together = list(map(start, processors))
        assert [job.communicate()[0].split() for job in together] == [["1.0", hits]] * 2
    assert len(list(tmp_path.rglob("ternary._count*.nbi"))) == 2
