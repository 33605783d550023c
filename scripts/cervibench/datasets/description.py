"""How a data set is introduced to a reader."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cervibench.wording import Term


@dataclass(frozen=True, kw_only=True)
class Description:
    title: str
    about: str
    citation: str = ""
    unit: str = "patient"  # what the column `patient` holds
    tasks: Mapping[str, Term] = field(default_factory=dict)  # those whose classes do not speak for themselves
    own: bool = False  # it is the user's
