"""Markdown in which a user's names and labels stay text."""

import re
from collections.abc import Iterable, Sequence

MARKUP = re.compile(r"[\\`*\[\]<>|~$&@^]|(?<![^\W_])_|_(?![^\W_])")


def plain(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def section(title: str, paragraphs: Iterable[str], level: int = 3) -> list[str]:
    """Nothing, without a paragraph."""
    texts = [plain(paragraph) for paragraph in paragraphs if paragraph]
    return [f"{'#' * level} {title}", *texts] if texts else []


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *(list(map(plain, row)) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def document(blocks: Iterable[str]) -> bytes:
    return ("\n\n".join(blocks) + "\n").encode()
