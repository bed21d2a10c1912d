"""Cuts a book into leaves, each about a screen or a section long, for reading one at a time."""

import re

from pydantic import BaseModel

from atlas.library import Edition, Quote
from ingest import Document, Place

# A leaf ends with a section once it has the first number of characters, and anywhere at the second.
_SHORTEST, _LONGEST = 2_500, 14_000
_MOST_LEAVES = 12


class Paragraph(Quote, frozen=True):
    """`address` is the paragraph's own reference, which in a PDF is finer than the page in `ref`."""

    address: str

    @property
    def label(self) -> str:
        """Without the document's name where that opens it, since the page already gives it."""
        return re.sub(rf"^{re.escape(self.document)},? ", "", self.address)


class Leaf(BaseModel, frozen=True):
    """`previous` and `next` are references into the leaves on either side, and None at the book's ends."""

    paragraphs: list[Paragraph]
    previous: str | None
    next: str | None


def leaf_with(edition: Edition, quote: Quote) -> Leaf:
    """The leaf that holds the quote, or as many as it runs over."""
    leaves = _leaves(edition.texts.document(quote.document))
    touched = [leaf for leaf in leaves if leaf[0].start < quote.end and quote.start < leaf[-1].end][:_MOST_LEAVES]
    shown = [place for leaf in touched for place in leaf]
    places = edition.references.places
    own = [
        n
        for n, at in enumerate(places)
        if at.document == quote.document and shown[0].start <= at.place.start < shown[-1].end
    ]
    return Leaf(
        paragraphs=[
            Paragraph(**edition.quote(quote.document, place.start, place.end).model_dump(), address=place.paragraph)
            for place in shown
        ],
        previous=places[own[0] - 1].place.paragraph if own[0] else None,
        next=places[own[-1] + 1].place.paragraph if own[-1] + 1 < len(places) else None,
    )


def _leaves(document: Document) -> list[list[Place]]:
    first, *others = document.paragraphs()
    leaves = [[first]]
    for paragraph in others:
        leaf = leaves[-1]
        if paragraph.start - leaf[0].start > (_LONGEST if paragraph.section == leaf[-1].section else _SHORTEST):
            leaves.append([])
        leaves[-1].append(paragraph)
    return leaves
