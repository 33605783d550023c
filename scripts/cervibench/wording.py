"""Names, notes and lists as a reader sees them."""

from collections.abc import Iterable
from dataclasses import dataclass

NEEDS_ANNOTATION = "needs an expert's annotation at test time"


@dataclass(frozen=True)
class Term:
    """A readable name, and what it stands for. `code` is its name in the settings and the CSV files."""

    title: str
    about: str = ""
    code: str = ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {plural(noun)}"


def plural(noun: str) -> str:
    return f"{noun}es" if noun.endswith("s") else f"{noun}s"


def listed(names: Iterable[str]) -> str:
    """As in "a, b and c"."""
    *others, last = list(names) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def quoted(term: Term) -> str:
    return f"“{term.title}”"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def as_note(marks: Iterable[str]) -> str:
    """For the foot of a table or figure."""
    notes = joined_notes(*marks)
    return f"Note: {notes}." if notes else ""


def joined_notes(*notes: str) -> str:
    return "; ".join(dict.fromkeys(filter(None, notes)))
