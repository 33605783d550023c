"""The settings as the report shows them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import yaml

from cervibench.settings import Settings, without_names


@dataclass(frozen=True)
class ShownSettings:
    anonymous: bool
    text: str  # YAML

    def section(self, name: str) -> dict[str, str]:
        """A study's, without its readings: each setting by its dotted name, in words."""
        return dict(_flat({key: value for key, value in yaml.safe_load(self.text)[name].items() if key != "readings"}))


def _flat(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in section.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            values = value if isinstance(value, list) else [value]
            yield prefix + name, ", ".join("not set" if each is None else str(each) for each in values)


def shown_settings(settings: Settings) -> ShownSettings:
    plain = (
        without_names(settings) if settings.anonymous_report else settings.model_dump(mode="json", exclude_unset=True)
    )
    return ShownSettings(settings.anonymous_report, yaml.safe_dump(plain, sort_keys=False, allow_unicode=True))
