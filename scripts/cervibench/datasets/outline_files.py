"""Outlines that are stored as text: one `x,y` a line, in the picture's pixels."""

from pathlib import Path

import numpy as np


class UnusableOutlineError(ValueError):
    """The message is one word: unreadable, empty or outside."""


def read_outline(path: Path, width: int, height: int) -> tuple[float, ...]:
    """The polygon (x, y, x, y, …), if it stays within its picture and encloses more than a pixel."""
    try:
        rows = [line.split(",") for line in path.read_text("utf-8-sig").splitlines() if line.strip()]
        points = np.array(rows, float).reshape(len(rows), 2)
    except ValueError:
        raise UnusableOutlineError("unreadable") from None
    if not np.isfinite(points).all():
        raise UnusableOutlineError("unreadable")
    if (points < 0).any() or (points > (width, height)).any():
        raise UnusableOutlineError("outside")

    x, y = points.T
    area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    if area <= 1:
        raise UnusableOutlineError("empty")
    return tuple(points.ravel().tolist())
