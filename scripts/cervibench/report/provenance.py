"""Where a report's figures came from."""

import platform
import re
import subprocess
from collections import defaultdict
from importlib import metadata
from pathlib import Path
from typing import Any

import yaml

from cervibench.job import DURATION

PACKAGES = (
    "cervibench",
    "snakemake",
    "numpy",
    "scipy",
    "numba",
    "pandas",
    "scikit-learn",
    "torch",
    "transformers",
    "pillow",
)
# Settings that can hold a path or an image's name.
IDENTIFYING = ("results_dir", "local_data", "datasets", "features", "methods", "backbones", "sources")


def provenance(config: dict[str, Any], home: Path, results: Path) -> dict[str, Any]:
    installed = {package.name.lower(): package.version for package in metadata.distributions()}
    versions = {"python": platform.python_version()} | {name: installed[name] for name in PACKAGES if name in installed}
    anonymous = config["anonymous_report"]
    if not anonymous:
        versions |= {file.stem: file.read_text().strip() for file in sorted(results.glob("sources/*.revision"))}
    return {
        "commit": _commit(home),
        "versions": versions,
        "settings": yaml.safe_dump(without_names(config) if anonymous else config, sort_keys=False, allow_unicode=True),
        "seconds": _seconds(results / "logs"),
    }


def without_names(settings: dict[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in settings.items() if key not in IDENTIFYING}
    return kept | {"anfis": {key: value for key, value in settings["anfis"].items() if key != "reference"}}


def _commit(home: Path) -> str:
    try:
        command = ["git", f"--git-dir={home}/.git", "describe", "--always", "--dirty", "--abbrev=40"]
        return subprocess.run(command, cwd=home, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return "not run from a git clone; see the version of cervibench"


def _seconds(logs: Path) -> dict[str, float]:
    """The time of each stage's latest jobs, from their logs, without Python's start."""
    seconds: dict[str, float] = defaultdict(float)
    for log in sorted(logs.rglob("*.log")):
        parts = log.relative_to(logs).with_suffix("").parts
        if found := re.search(f"^{DURATION}(.+)$", log.read_text("utf-8"), re.MULTILINE):
            seconds[f"{parts[0]}: {parts[2]}" if parts[0] in ("stages", "fit", "as_published") else parts[0]] += float(
                found[1]
            )
    return seconds
