"""What an anonymous report may say of a sheet's further columns."""

import re

from cervibench.datasets.dataset import Dataset
from cervibench.datasets.spelling import plain
from cervibench.specs import Column

FEWEST_SHOWN = 5  # patients
# Any other text could be the name of a person or a place.
COMMON_VALUE = re.compile(
    r"yes|no|y|n|true|false|pos(itive)?|neg(ative)?|(hpv)? ?[+-]|none|other|never|former|current"
    r"|(pre|peri|post)(-?menopausal)?"
    r"|low|high|normal|abnormal|nilm|[lh]sil|asc-?(us|h)|(hpv|cin|tz|type)? ?[<>≤≥]?\d{1,2}([-–/]\d{1,2}|\+)?"
)


def shown_name(column: Column, value: str, data: Dataset, anonymous: bool) -> str:
    """In an anonymous report, a site or an unusual value goes by its place among the column's values."""
    is_common = column != data.summary.site and COMMON_VALUE.fullmatch(plain(value))
    if not anonymous or is_common or value not in column.levels:
        return value
    return f"{column.name} {column.levels.index(value) + 1}"


def shown_count(count: int, anonymous: bool) -> str | None:
    """None where so few patients could be recognised."""
    return None if anonymous and 0 < count < FEWEST_SHOWN else f"{count:,}"
