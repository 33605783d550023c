"""When two texts are one label or one id, as people type them and programs save them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache

# What programs write for a missing value, and what people do.
EMPTY = re.compile(r"#(n/a|nv|ref|value|name|div/0|null|num)[!?]?|<?na>?|n[/.]a\.?|nan|nat|null|missing|[-?._–—]+")
UNSURE = re.compile(r"(unknown|unk|unlabell?ed|undefined|unclear|unsure|uncertain|pending|tbd|n/?d|no data)\W*")
WHOLE_NUMBER = re.compile(r"([+-]?\d+)[.,]0+")
DATE_AT_MIDNIGHT = re.compile(r"(\d+[-/.]\d+[-/.]\d+)[ T]0?0:00(:00)?")
DATE = re.compile(r"\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{4}")
THOUSANDS = re.compile(r"\d{1,3}([,.' ]\d{3})+")
AS_TEXT = re.compile(r"""'(?!.*'$)(.+)|="(.+)\"""")  # how a spreadsheet is told to leave a cell alone


@lru_cache(1 << 12)
def visible(text: str) -> str:
    """Without invisible characters and stray spaces, and with each accent stored one way."""
    if not text.isascii():
        text = "".join(char for char in unicodedata.normalize("NFC", text) if unicodedata.category(char) != "Cf")
    return " ".join(text.split())


def plain(text: str) -> str:
    """Also without letter case, for comparing."""
    return unicodedata.normalize("NFKC", visible(text)).casefold()


def as_typed(text: str) -> str:
    """Less what a program adds to a value: `7.0`, `'7` and `="7"` are `7`, and a date has no time of midnight."""
    text = visible(text)
    if marked := AS_TEXT.fullmatch(text):
        text = marked[1] or marked[2]
    added = WHOLE_NUMBER.fullmatch(text) or DATE_AT_MIDNIGHT.fullmatch(text)
    return added[1] if added and not THOUSANDS.fullmatch(text) else text


def id_key(text: str) -> str:
    """Equal for the spellings of one id. `007` and `7` stay apart."""
    return plain(as_typed(text))


def label_key(text: str) -> str:
    """Equal for the spellings of one label. A number counts by its value."""
    key = id_key(text)
    return f"{float(key.replace(',', '.')):.15g}" if re.fullmatch(r"[+-]?\d+([.,]\d+)?", key) else key


def is_gap(key: str) -> bool:
    return not key or bool(EMPTY.fullmatch(key) or UNSURE.fullmatch(key))


def likeness(text: str) -> tuple[str, ...]:
    """Equal for texts that are too alike to be taken for two: those that differ in punctuation, accents or the order of
    a date. Signs that carry a meaning count, as in `HPV+`, `HPV-` and `<CIN2`."""
    key = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", id_key(text)))
    if DATE.fullmatch(key):
        return ("date", *sorted(part.lstrip("0") for part in re.findall(r"\d+", key)))
    if THOUSANDS.fullmatch(key):
        return (re.sub(r"\D", "", key),)

    signs = "".join(re.findall(r"^-|-$", key))
    spaced = "".join(" " if unicodedata.category(char)[0] == "P" or char in "`´|" else char for char in key)
    parts = [part.replace(" ", "") for part in re.split(r"(\d+)", spaced)]
    return tuple(filter(None, [*parts, signs]))


def spellings(texts: Iterable[str], key: Callable[[str], str], preferred: Iterable[str] = ()) -> dict[str, str]:
    """Map the texts of one key to one spelling: the `preferred` one, or else the commonest."""
    counts = Counter(texts)
    rising = [*sorted(counts, key=lambda text: (counts[text], text)), *preferred]
    chosen = {key(text): as_typed(text) for text in rising}
    return {text: chosen[key(text)] for text in counts}


def lookalikes(texts: Iterable[str]) -> list[tuple[str, str]]:
    """Pairs of a text and a later one of the same `likeness`."""
    first: dict[tuple[str, ...], str] = {}
    pairs = [(first.setdefault(likeness(text), text), text) for text in dict.fromkeys(texts)]
    return [(one, other) for one, other in pairs if one != other]
