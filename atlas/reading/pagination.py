"""Cuts a book into pages, each about a screen or a section long, for reading one at a time."""

import re

from pydantic import BaseModel

from atlas.library import Edition, Quote
from ingest import Document, Place

# A page ends with a section once it has the first number of characters, and anywhere at the second.
_SHORTEST, _LONGEST = 2_500, 14_000
_MOST_PAGES = 12


class Paragraph(Quote, frozen=True):
    """`address` is the paragraph's own reference, which in a PDF is finer than the page in `ref`."""

    address: str

    @property
    def label(self) -> str:
        """Without the document's name where that opens it, since the page already gives it."""
        return re.sub(rf"^{re.escape(self.document)},? ", "", self.address)


class Page(BaseModel, frozen=True):
    """`previous` and `next` are references into the pages on either side, and None at the book's ends."""

    paragraphs: list[Paragraph]
    previous: str | None
    next: str | None


def page_with(edition: Edition, quote: Quote) -> Page:
    """The page that holds the quote, or as many as it runs over."""
    pages = _pages(edition.texts.document(quote.document))
    touched = [page for page in pages if page[0].start < quote.end and quote.start < page[-1].end][:_MOST_PAGES]
    shown = [place for page in touched for place in page]
    places = edition.references.places
    own = [
        n
        for n, at in enumerate(places)
        if at.document == quote.document and shown[0].start <= at.place.start < shown[-1].end
    ]
    return Page(
        paragraphs=[
            Paragraph(**edition.quote(quote.document, place.start, place.end).model_dump(), address=place.paragraph)
            for place in shown
        ],
        previous=places[own[0] - 1].place.paragraph if own[0] else None,
        next=places[own[-1] + 1].place.paragraph if own[-1] + 1 < len(places) else None,
    )


def _pages(document: Document) -> list[list[Place]]:
    first, *others = document.paragraphs()
    pages = [[first]]
    for paragraph in others:
        page = pages[-1]
        if paragraph.start - page[0].start > (_LONGEST if paragraph.section == page[-1].section else _SHORTEST):
            pages.append([])
        pages[-1].append(paragraph)
    return pages
