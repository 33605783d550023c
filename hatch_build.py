"""Puts the workflow inside the wheel's package, in the layout of a clone."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

WORKFLOW = ("Snakefile", "rules", "config", "envs", "profiles", "docs/studies", "scripts/*.py")


class WorkflowHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            for path in (path for pattern in WORKFLOW for path in Path(self.root).glob(pattern)):
                build_data["force_include"][str(path)] = f"cervibench/bundled/{path.relative_to(self.root).as_posix()}"
