"""The setting `where`: which of a sheet's rows take part."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from cervibench.datasets.labels import as_texts
from cervibench.datasets.listing import Listing
from cervibench.datasets.spelling import label_key, lookalikes
from cervibench.errors import InputError
from cervibench.settings import Label

Where = Iterable[tuple[str, Sequence[Label]]]
SHOWN = 20


def selected(rows: Sequence[Mapping[str, str]], where: Where, listing: Listing) -> list[bool]:
    """Whether each row has a wanted value in every named column. The listing learns what was left out."""
    kept = [True] * len(rows)
    for heading, values in where:
        refuse_absent("where", heading, rows[0] if rows else ())
        cells = [row.get(heading, "") for row in rows]
        matches = matching(f"where.{heading}", cells, values)
        kept = [before and match for before, match in zip(kept, matches)]
        others = Counter(cell or "blank" for cell, match in zip(cells, matches) if not match)
        listing.unselected += [(heading, value, count) for value, count in others.most_common()]
    if rows and not any(kept):
        raise InputError("`where` leaves no row")
    return kept


def select_entries(listing: Listing, where: Where) -> None:
    kept = selected([entry.known for entry in listing.entries], where, listing)
    listing.entries = [entry for entry, keep in zip(listing.entries, kept) if keep]


def matching(setting: str, cells: Sequence[str], values: Sequence[Label]) -> list[bool]:
    """Whether each cell holds one of the values. A value that is nowhere, or a cell that nearly is one, is an error."""
    key_of = {cell: label_key(cell) for cell in cells}
    wanted = set(map(label_key, as_texts(values, key_of)))
    if absent := wanted - set(key_of.values()):
        raise InputError(f"`{setting}` names {min(absent)}, but the values are {', '.join(list(key_of)[:SHOWN])}")
    for one, other in lookalikes([*sorted(wanted), *key_of.values()]):
        if one in wanted and other not in wanted:
            raise InputError(f"`{setting}` names {one}, and some rows have {other}; mend those, or name both")
    return [key_of[cell] in wanted for cell in cells]


def refuse_absent(setting: str, heading: str, headings: Collection[str]) -> None:
    if heading not in headings:
        raise InputError(f"`{setting}` names the column {heading}, but there are: {', '.join(headings) or 'none'}")
