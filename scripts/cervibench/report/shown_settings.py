"""The settings as the report shows them."""

from dataclasses import dataclass
from typing import Any

import yaml

from cervibench.settings import Settings, without_names


@dataclass(frozen=True)
class ShownSettings:
    anonymous: bool
    text: str  # YAML

    def section(self, name: str) -> dict[str, Any]:
        return {key: value for key, value in yaml.safe_load(self.text)[name].items() if key != "readings"}


def shown_settings(settings: Settings) -> ShownSettings:
    plain = (
        without_names(settings) if settings.anonymous_report else settings.model_dump(mode="json", exclude_unset=True)
    )
    return ShownSettings(settings.anonymous_report, yaml.safe_dump(plain, sort_keys=False, allow_unicode=True))
