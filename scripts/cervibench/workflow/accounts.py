"""A data set's account, cut to a length that suits a terminal."""

from itertools import groupby
from pathlib import Path

SHOWN = 10  # of an item's details


def shortened(account: Path) -> list[str]:
    lines = []
    for are_details, group in groupby(account.read_text("utf-8").splitlines(), lambda line: line[:2] == "- "):
        run = list(group)
        if are_details and len(run) > SHOWN + 1:
            run[SHOWN:] = [f"- and {len(run) - SHOWN:,} more, in {account}"]
        lines += run
    return lines
