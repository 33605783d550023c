"""A sheet's further columns: the clinical ones, subgroups, the site and the fixed test set."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cervibench.datasets.listing import Entry, Listing
from cervibench.datasets.selection import matching, refuse_absent
from cervibench.datasets.spelling import is_gap, label_key, lookalikes, spellings
from cervibench.errors import InputError
from cervibench.settings import Label
from cervibench.specs import BY_SITE, HELD_OUT, HOLDOUT, Column, Protocol

NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?")
MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
MOST_LEVELS, MOST_SITES = 30, 200
MANY_NUMBERS = 7  # fewer whole numbers can be the codes of a category
DASHES = ("-", "–", "−")  # a gap among numbers, but among categories perhaps "negative"
Cell = float | str | None


@dataclass(frozen=True, kw_only=True)
class Uses:
    """Headings, by what the settings use them for."""

    clinical: tuple[str, ...] = ()
    subgroups: tuple[str, ...] = ()
    site: str | None = None
    holdout: str | None = None
    test: tuple[Label, ...] = ()  # the values of `holdout` that mark the test set

    def headings(self) -> dict[str, str]:
        """Each with a setting that names it."""
        named = {"clinical": self.clinical, "subgroups": self.subgroups, "site": [self.site], "holdout": [self.holdout]}
        return {heading: setting for setting, headings in named.items() for heading in headings if heading}


def use_columns(listing: Listing, uses: Uses) -> None:
    """Describe the used columns in the listing, and give each entry its values of them."""
    headings = dict.fromkeys(heading for entry in listing.entries for heading in entry.known)
    for heading, setting in uses.headings().items():
        refuse_absent(setting, heading, headings)
    for role in ("image", "label", "patient"):
        if listing.columns.get(role) in uses.clinical:
            raise InputError(f"`clinical` names the column {listing.columns[role]}, which holds the {role}")
    listing.unused_columns = [heading for heading in listing.unused_columns if heading not in uses.headings()]

    described = {}
    for heading in dict.fromkeys(filter(None, [*uses.clinical, *uses.subgroups, uses.site])):
        column = described[heading] = _described(heading, listing.entries, is_site=heading == uses.site)
        for entry, value in zip(listing.entries, values_of(column, listing.entries)):
            entry.known[column.stored] = value
    listing.clinical = tuple(described[heading] for heading in uses.clinical)
    listing.subgroups = tuple(described[heading] for heading in uses.subgroups)

    if uses.site:
        listing.site = described[uses.site]
        _refuse_gaps(listing, uses.site)
        listing.protocols.append(Protocol(BY_SITE, kept_apart=listing.site.stored, tests="each value"))
    if uses.holdout:
        cells = _cells(uses.holdout, listing.entries)
        held_out = matching("holdout.test", cells, uses.test)
        if any(cell and not is_held_out for cell, is_held_out in zip(cells, held_out)):  # or else blank means training
            _refuse_gaps(listing, uses.holdout)
        if all(held_out):
            raise InputError("`holdout` leaves nothing to train on")
        for entry, is_held_out in zip(listing.entries, held_out):
            entry.known[HELD_OUT] = is_held_out
        listing.protocols.append(Protocol(HOLDOUT, kept_apart="group", tests="a fixed set"))


def values_of(column: Column, entries: Sequence[Entry]) -> list[Cell]:
    """Numbers, or categories in the column's own spelling. None is a gap."""
    levels = {label_key(level): level for level in column.levels}
    values: list[Cell] = []
    for entry, cell in zip(entries, _cells(column.name, entries)):
        key = label_key(cell)
        if key in levels:
            values.append(levels[key])
        elif is_gap(key):
            values.append(None)
        elif not levels and NUMBER.fullmatch(key):
            values.append(float(key.replace(",", ".")))
        else:
            expected = f"one of {', '.join(column.levels)}" if levels else "a number"
            raise InputError(f"{entry.where or entry.path}: {column.name} is {cell}, and not {expected} or empty")
    return values


def _described(heading: str, entries: Sequence[Entry], is_site: bool) -> Column:
    cells = _cells(heading, entries)
    filled = [cell for cell in cells if not is_gap(label_key(cell))]
    if not filled:
        raise InputError(f"the column {heading} is empty")

    numbers = [cell for cell in filled if NUMBER.fullmatch(label_key(cell))]
    are_measured = len(set(numbers)) >= MANY_NUMBERS or not all(label_key(cell).isdigit() for cell in numbers)
    mostly_numbers = are_measured and len(numbers) > len(filled) / 2
    if not is_site and (len(numbers) == len(filled) or mostly_numbers):
        _refuse_doubtful_commas(heading, numbers)
        return Column(heading)
    units = {found and found[1] for found in (re.fullmatch(r"[\d.,]+ ?([^\W\d]+)", label_key(cell)) for cell in filled)}
    if not is_site and len(units) == 1 and None not in units and len(set(filled)) >= MANY_NUMBERS:
        raise InputError(f"the column {heading} has numbers with a unit, such as {filled[0]}; write them without it")

    filled += [cell for cell in cells if cell in DASHES]
    spelt = spellings(filled, label_key)
    counts = Counter(spelt[cell] for cell in filled)
    if len(counts) > (MOST_SITES if is_site else MOST_LEVELS):
        raise InputError(f"the column {heading} has {len(counts)} different values, too many for categories")
    for one, other in lookalikes(counts):
        raise InputError(f"the column {heading} has {one} and {other}; spell them alike, or clearly apart")
    return Column(heading, tuple(sorted(counts, key=lambda level: (-counts[level], label_key(level)))))


def _refuse_doubtful_commas(heading: str, numbers: Sequence[str]) -> None:
    with_commas = {cell for cell in numbers if "," in cell}
    if with_commas and all(map(MAYBE_THOUSANDS.fullmatch, with_commas)):
        raise InputError(f"{heading}: {min(with_commas)} could be a fraction or thousands; write it without a comma")

    others = set(numbers) - with_commas
    if lists := [cell for cell in with_commas if re.fullmatch(r"\d+,\d\d", cell) and set(cell.split(",")) <= others]:
        raise InputError(f"{heading}: {min(lists)} could be a fraction or two types; write it with a point, or with +")


def _refuse_gaps(listing: Listing, heading: str) -> None:
    for entry, cell in zip(listing.entries, _cells(heading, listing.entries)):
        if is_gap(label_key(cell)):
            listing.problems.append(f"{entry.where or entry.path}: has no {heading}")


def _cells(heading: str, entries: Sequence[Entry]) -> list[str]:
    return [str(entry.known.get(heading, "")) for entry in entries]
