"""Where a report's figures came from."""

import platform
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

from cervibench.job import DURATION
from cervibench.specs import Weights

PACKAGES = (
    "cervibench",
    "snakemake",
    "numpy",
    "scipy",
    "numba",
    "pandas",
    "scikit-learn",
    "openvino",
    "torch",
    "transformers",
    "pillow",
)


def versions(weights: Iterable[Weights]) -> dict[str, str]:
    installed = {package.name.lower(): package.version for package in metadata.distributions()}
    found = {"python": platform.python_version()} | {name: installed[name] for name in PACKAGES if name in installed}
    return found | {
        each.backbone: f"{each.model} at {each.revision or each.checksum}, {each.precision}" for each in weights
    }


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")


def commit(home: Path) -> str:
    try:
        command = ["git", f"--git-dir={home}/.git", "describe", "--always", "--dirty", "--abbrev=40"]
        return subprocess.run(command, cwd=home, capture_output=True, text=True, check=True).stdout.strip()
    except OSError, subprocess.CalledProcessError:
        return "not run from a git clone; see the version of cervibench"


def seconds(logs: Path, timed: Iterable[tuple[str, str]]) -> dict[str, float]:
    """From each (title, pattern of logs): the time of the latest jobs, without Python's start."""
    sums: dict[str, float] = defaultdict(float)
    for title, pattern in timed:
        for log in logs.glob(pattern):
            for found in re.findall(f"^{DURATION}([0-9.]+)$", log.read_text("utf-8", "replace"), re.MULTILINE):
                sums[title] += float(found)
    return sums
