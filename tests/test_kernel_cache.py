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
