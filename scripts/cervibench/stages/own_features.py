"""A feature function that the user names in the settings."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cervibench.errors import InputError
from cervibench.plan.code import load
from cervibench.stages.sample import Outcome, Sample


def compute(sample: Sample, function: str, settings: dict[str, Any]) -> Outcome:
    result = load(function)(sample.picture("original"), **settings)
    named = result if isinstance(result, Mapping) else {"values": result}
    if taken := {"image", "format_version", "file", "allow_pickle"} & set(named):
        raise InputError(f"{function} may not call a feature {taken.pop()}")
    values = {str(name): np.asarray(value, np.float64) for name, value in named.items()}
    return Outcome({name: value.ravel() if value.ndim else value for name, value in values.items()})
