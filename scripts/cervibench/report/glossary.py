"""Keeping track of the names that a page has explained."""

from collections.abc import Iterable

from cervibench.figures.page import Item, Page
from cervibench.wording import Term


class Glossary:
    def __init__(self) -> None:
        self._explained: set[tuple[str, str]] = set()

    def new(self, terms: Iterable[Term]) -> list[Term]:
        """Those that need explaining here. They count as explained from now on."""
        found = {(term.title, term.about): term for term in terms if term.about}
        fresh = [term for key, term in found.items() if key not in self._explained]
        self._explained |= found.keys()
        return fresh

    def of_item(self, item: Item) -> list[Term]:
        """What a reader does not see at first is left to the list at the page's end."""
        return [] if item.folded else self.new([*item.terms, *(item.table.terms() if item.table else ())])


def every_term(pages: Iterable[Page]) -> list[Term]:
    items = [item for page in pages for item in page.items]
    terms = [
        term for item in items for term in (*item.terms, *(item.table.terms(with_folded=True) if item.table else ()))
    ]
    return sorted({term for term in terms if term.about}, key=lambda term: (term.title.lower(), term.about, term.code))
