"""The exceptions that are addressed to users."""

from pathlib import Path


class InputError(ValueError):
    """A file or setting is wrong. The message says which, and is shown without a traceback."""


class AmbiguousError(InputError):
    """A file can be read, but what it means is open."""


class DamagedFileError(InputError):
    """A file that the pipeline wrote earlier is missing or does not match its checksum."""

    def __init__(self, path: str | Path, cause: object) -> None:
        super().__init__(f"{path} is missing or damaged ({cause}). Delete it and run again.")


def refuse(problems: list[str], where: str = "", advice: str = "") -> None:
    """Raise one error that lists them all, if there are any."""
    if problems:
        raise InputError("\n  ".join([f"{len(problems)} problem(s){where}:", *problems]) + advice)
